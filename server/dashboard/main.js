// Puts the page together, and keeps it in step with the route.

/** @type {[name: string, title: string, build: () => Part, content: unknown[]][]} */
const ALL_VIEWS = [
  ["overview", "Overview", overview, report.periods],
  ["files", "Files", filesView, report.files],
  ["functions", "Functions", functionsView, allFunctions],
  ["fixes", "Fixes", fixesView, report.fixes],
  ["risk", "Risk", riskView, report.risk.entries],
  ["systems", "Systems", systemsView, report.systems.entries],
];

const THEME_KEY = "fixlens.theme";

/** A sandboxed page, as some CI servers serve one, has no storage. */
function withStorage(/** @type {(storage: Storage) => void} */ use) {
  try {
    use(localStorage);
  } catch (error) {
    console.info("The choice of theme will not be kept.", error);
  }
}

/** Switches between light and dark; in VS Code the editor's theme decides. */
function themeButton() {
  const button = el("button", { type: "button", class: "theme", "aria-label": "Switch between light and dark" });
  button.addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, dataset.theme ?? ""));
  });
  withStorage((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  });
  return button;
}

function startPage() {
  const views = ALL_VIEWS.filter(([, , , content]) => content.length > 0);
  const tabs = views.map(([view, title]) => linkTo({ view }, {}, title));
  fill(byId("tabs"), ...(views.length > 1 ? tabs : []), !editor && themeButton());
  for (const notice of document.querySelectorAll(".notice")) {
    const sentence = notice.textContent ?? "";
    fill(notice, ...withCode(sentence), " ", editorRemedy(sentence));
  }
  const drawer = fileDrawer();
  document.body.append(drawer.node);

  /** @type {Part | undefined} */
  let shown;
  const chosen = () => views.find(([view]) => view === route.view) ?? views[0];
  const switchView = whenChanged(
    () => chosen()[0],
    () => {
      tabs.forEach((tab, at) => (tab.ariaCurrent = views[at] === chosen() ? "page" : null));
      const hadFocus = byId("view").contains(document.activeElement);
      shown = chosen()[2]();
      fill(byId("view"), shown.node);
      scrollTo(0, 0);
      if (hadFocus) tabs.find((tab) => tab.ariaCurrent)?.focus({ preventScroll: true });
    },
  );
  const update = () => {
    switchView();
    shown?.update();
    drawer.update();
  };
  for (const type of ["route", "resize"]) addEventListener(type, update);
  resume();
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || targetOf(event, "input[type=search], dialog")) return;
  event.preventDefault();
  if (!searchBox()) go({ view: "files" });
  searchBox()?.focus();
});

startPage();
