// What the reader is looking at. It lives in the address, so every view has a link; in VS Code, in the webview's state.

/**
 * @typedef {object} Route
 * @property {string} view
 * @property {string} [zoom] the folder that fills the map
 * @property {string} [q] the words searched for
 * @property {string} [only] "1" while the list's filter is on
 * @property {string} [sort] a column; after a "-", against its usual order
 * @property {string} [period] the first day of the period whose fixes are listed
 * @property {string} [file] the file in the drawer
 * @property {string} [fixes] whose history the drawer unfolds: "all", or a function's place in the file's list
 */

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

/** @returns {Route} */
function parseRoute(/** @type {string} */ hash) {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "overview" };
}

function hashOf(/** @type {Route} */ { view, ...rest }) {
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value));
  return `#${view}${query.size > 0 ? "?" : ""}${query.toString().replaceAll("%2F", "/")}`;
}

let route = parseRoute(editor ? String(editor.getState() ?? "") : location.hash);

/**
 * @param {Route} next
 * @param {"pushState" | "replaceState"} [entry] whether Back returns to here
 */
function go(next, entry = "pushState") {
  route = next;
  if (editor) editor.setState(hashOf(route));
  else history[entry](null, "", hashOf(route));
  dispatchEvent(new Event("route"));
}

/**
 * A link to another view, or with no `view` to a change in this one.
 * @param {Partial<Route>} target
 * @param {Attributes} attributes
 * @param {...Child} children
 */
function linkTo(target, attributes, ...children) {
  const href = hashOf({ ...(target.view ? {} : route), view: route.view, ...target });
  return el(
    "a",
    { ...attributes, href, "data-route": JSON.stringify(target).replace(/[^ -~]/g, escaped) },
    ...children,
  );
}

/** As JSON spells a character that `el` might not let through. */
function escaped(/** @type {string} */ character) {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

// Captured, since VS Code treats any click on a link that reaches the body as a jump within the page.
addEventListener(
  "click",
  (event) => {
    const link = targetOf(event, "a[data-route]");
    if (!link || (!editor && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    event.stopPropagation();
    const target = JSON.parse(link.dataset.route ?? "");
    if (editor && link.dataset.line) editor.postMessage({ type: "open", path: target.file, line: +link.dataset.line });
    else go(target.view ? target : { ...route, ...target });
  },
  { capture: true },
);

addEventListener("hashchange", () => {
  if (!editor) go(parseRoute(location.hash), "replaceState");
});
