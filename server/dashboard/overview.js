// The first screen: where does this repository keep breaking, and is it getting better?

/** As many as stand beside the map without scrolling. */
const LEADING_FILES =
  innerWidth > 900
    ? Math.max(5, Math.min(12, Math.floor((innerHeight - (report.note || report.truncated ? 465 : 405)) / 54)))
    : 5;

function leadingFile(/** @type {ReportFile} */ file) {
  const mostly = file.mostly_in && el("span", "mostly", "mostly in ", el("code", {}, file.mostly_in));
  return el("li", {}, countLink(file), el("div", {}, fileLink(file.path), el("p", {}, lastFix(file), mostly)));
}

function leadingFiles() {
  const all = linkTo({ view: "files" }, {}, `All ${NUMBERS.format(report.files.length)}`);
  const title = el("div", "caption", el("h2", "eyebrow", "Most-fixed files, recent fixes weighing more"), all);
  return el("section", "leading", title, el("ol", {}, ...report.files.slice(0, LEADING_FILES).map(leadingFile)));
}

/** Says why there is nothing to show, and what would change that. */
function emptyView() {
  const { commits, candidates } = report.totals;
  const advice = [
    `Of ${counted(commits, "commit")} in the window, ${NUMBERS.format(candidates)} read like a fix. `,
    "`fixlens explain COMMIT` says why one counts or not, and `--window DAYS` looks further back.",
  ];
  const why = el("p", "why", ...withCode(report.note ?? ""));
  const inEditor =
    editor && report.note?.includes("--as-of tip") && 'In VS Code, run "fixlens: Count as of the Newest Commit".';
  const next = el("p", "detail", ...(commits > 0 ? withCode(advice.join("")) : [inEditor]));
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
