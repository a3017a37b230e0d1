// What the reader is looking at. It lives in the address, so every view has a link; in VS Code, in the webview's state.

/**
 * @typedef {object} Route
 * @property {string} view
 * @property {string} [zoom] the folder that fills the map
 * @property {string} [q] the words searched for
 * @property {string} [only] "1" while the list's filter is on
 * @property {string} [sort] a column; after a "-", against its usual order
 * @property {string} [rows] how many rows the list shows, after "Show more"
 * @property {string} [period] a day of the period whose fixes are listed
 * @property {string} [file] the file in the drawer
 * @property {string} [fn] the key of the function that the drawer is about
 * @property {string} [fixes] set while the drawer unfolds the file's history
 * @property {string} [small] how many of the smallest entries of `folder` the drawer lists
 * @property {string} [folder]
 */

/**
 * What outlasts the page. VS Code tells by `root` which repository a restored tab belongs to.
 * @typedef {{ hash?: string, place?: ReadingPlace, root?: string }} SavedState
 */

/** The part of a route that closes the drawer. A link to a drawer starts from it. */
const NO_DRAWER = { file: "", fn: "", fixes: "", small: "", folder: "" };

/** Browsers limit how often the history may be written, so scrolling is saved when it pauses. */
const SAVE_AFTER_MS = 120;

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

/** @returns {SavedState} */
function savedState() {
  return (editor ? editor.getState() : history.state) ?? {};
}

let route = parseRoute(editor ? (savedState().hash ?? "") : location.hash);
let saveTimer = 0;

function saveState() {
  clearTimeout(saveTimer);
  const state = { ...savedState(), hash: hashOf(route), place: readingPlace() };
  if (editor) editor.setState(state);
  else history.replaceState(state, "", state.hash);
}

function saveStateSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveState, SAVE_AFTER_MS);
}

/** Draws the route, and puts the reader where they were when they left it. */
function resume() {
  clearTimeout(saveTimer);
  const { place } = savedState();
  dispatchEvent(new Event("route"));
  if (place) returnTo(place);
}

/**
 * @param {Route} next
 * @param {"pushState" | "replaceState"} [entry] whether Back returns to here
 */
function go(next, entry = "pushState") {
  if (!editor && entry === "pushState") {
    saveState();
    history.pushState(null, "", hashOf(next));
  }
  route = next;
  dispatchEvent(new Event("route"));
  saveState();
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
    const { line, name } = link.dataset;
    if (editor && line) editor.postMessage({ type: "open", path: target.file, line: +line, key: target.fn, name });
    else go(target.view ? target : { ...route, ...target });
  },
  { capture: true },
);

history.scrollRestoration = "manual";
for (const type of ["scroll", "toggle", "focus", "blur"]) addEventListener(type, saveStateSoon, { capture: true });

if (editor) {
  addEventListener("message", ({ data }) => {
    if (data?.type === "repository") editor.setState({ ...savedState(), root: data.root });
  });
} else {
  addEventListener("beforeunload", saveState);
  addEventListener("popstate", () => {
    route = parseRoute(location.hash);
    resume();
  });
}
