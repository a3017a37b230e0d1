// The first screen: where does this repository keep breaking, and is it getting better?

/** As many as stand beside the map without scrolling. */
const LEADING_FILES =
  innerWidth > 900
    ? Math.max(5, Math.min(12, Math.floor((innerHeight - (report.note || report.truncated ? 465 : 405)) / 54)))
    : 5;

/** A longer path may not fit beside the map. */
const LONG_PATH_CHARS = 40;

/**
 * A path without the folders that all its namesakes have too. Beside `libs/core/linux/src/main/Io.kt`,
 * `libs/core/windows/src/main/Io.kt` is `…/windows/…/Io.kt`.
 * @param {string} path
 * @param {string[]} namesakes the paths that end in the same name, its own among them
 */
function whereItDiffers(path, namesakes) {
  const all = namesakes.map((other) => other.split("/").slice(0, -1));
  const folders = path.split("/");
  const name = folders.pop();
  const fewest = Math.min(...all.map((other) => other.length));
  const isShared = (/** @type {number} */ at) => all.every((other) => other.at(at) === folders.at(at));
  // One folder stays even of the shortest path.
  let leading = 0;
  while (leading < fewest - 1 && isShared(leading)) leading++;
  let trailing = 0;
  while (leading + trailing < fewest - 1 && isShared(-1 - trailing)) trailing++;
  const kept = folders.slice(leading, folders.length - trailing);
  return [leading > 0 && "…", ...kept, trailing > 0 && "…", name].filter(Boolean).join("/");
}

/**
 * The styles cut a long folder at its end, which can be all that tells two files apart.
 * @param {string} path
 * @param {ReportFile[]} listed
 */
function leadingPath(path, listed) {
  const link = fileLink(path);
  link.title = inert(path);
  const name = path.slice(path.lastIndexOf("/") + 1);
  const namesakes = listed.map((file) => file.path).filter((other) => `/${other}`.endsWith(`/${name}`));
  if (namesakes.length === 1) return link;
  link.classList.add("uncut");
  if (path.length > LONG_PATH_CHARS) fill(link, ...pathText(whereItDiffers(path, namesakes)));
  return link;
}

/**
 * @param {ReportFile} file
 * @param {ReportFile[]} listed
 */
function leadingFile(file, listed) {
  const mostly = file.mostly_in && el("span", "mostly", "mostly in ", el("code", {}, file.mostly_in));
  const facts = el("p", {}, lastFix(file), mostly);
  return el("li", {}, countLink(file), el("div", {}, leadingPath(file.path, listed), facts));
}

function leadingFiles() {
  const all = linkTo({ view: "files" }, {}, `All ${NUMBERS.format(report.files.length)}`);
  const title = el("div", "caption", el("h2", "eyebrow", "Most-fixed files, recent fixes weighing more"), all);
  const listed = report.files.slice(0, LEADING_FILES);
  return el("section", "leading", title, el("ol", {}, ...listed.map((file) => leadingFile(file, listed))));
}

/** Says why there is nothing to show, and what would change that. */
function emptyView() {
  const { commits, candidates } = report.totals;
  const advice = [
    `Of ${counted(commits, "commit")} in the window, ${NUMBERS.format(candidates)} read like a fix. `,
    "`fixlens explain COMMIT` says why one counts or not, and `--window DAYS` looks further back.",
  ];
  const why = el("p", "why", ...withCode(report.note ?? ""));
  const next = el("p", "detail", ...(commits > 0 ? withCode(advice.join("")) : [editorRemedy(report.note)]));
  return { node: el("section", "empty", el("h2", "headline", "No fixes to show"), why, next), update() {} };
}

/** @returns {Part} */
function overview() {
  if (!report.summary) return emptyView();
  const [map, chart] = [fixMap(), fixChart(false)];
  const where = el("section", "where", answerTo("Where does it keep breaking?", report.summary), map.node);
  const trend = el("section", "trend", answerTo("Is it getting better?", report.trend), chart.node);
  return { node: el("div", "overview", where, trend, leadingFiles()), update: map.update };
}
