// The drawer: one file with its line, its bug history and its functions, or the small files of a tile.

/** A tile can stand for thousands of files. */
const MAX_SMALL_FILES = 300;

function fixItem(/** @type {ReportFix} */ fix) {
  const when = el("span", {}, `${ageOf(fix.days_ago)} · ${fix.date}`);
  const tests = fix.tests.length > 0 && el("summary", {}, `Tests in ${counted(fix.tests.length, "file")}`);
  return el(
    "li",
    {},
    el("p", "subject", fix.subject),
    fix.explanation && el("p", "why", fix.explanation),
    el("p", "facts", when, ...fixLinks(fix)),
    tests &&
      el(
        "details",
        { class: "within", "data-fold": `tests of ${fix.commit}` },
        tests,
        ...fix.tests.map((path) => el("p", {}, path)),
      ),
  );
}

/** A key gains the hash of a signature when its function gets an overload, and loses it with the overload. */
function symbolOfRoute(/** @type {ReportFile} */ file) {
  const exact = file.symbols.find(({ key }) => key === route.fn);
  if (exact || !route.fn) return exact;
  const nameOf = (/** @type {string} */ key) => key.replace(/@[0-9a-f]{8}(\.\d+)?$/, "");
  const name = nameOf(route.fn);
  const namesakes = file.symbols.filter(({ key }) => nameOf(key) === name && (key === name || route.fn === name));
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/** The fixes of the file, or of the function that the route names. Its summary holds the last one's age. */
function bugHistory(/** @type {ReportFile} */ file) {
  const symbol = symbolOfRoute(file);
  const owner = symbol?.fix_count ? symbol : file;
  const fixes = owner.fixes.flatMap((commit) => fixesByCommit.get(commit) ?? []);
  const title = el("b", {}, "Bug history", ...(owner === symbol ? [" of ", el("code", {}, symbol.name)] : []));
  const label = el("span", "muted", `${counted(owner.fix_count, "fix")} · ${recency(owner.last_fix_days_ago)}`);
  const marks = fixes.map((fix) => styled(el("i"), { right: `${(100 * fix.days_ago) / report.window_days}%` }));
  const ends = [report.periods[0].from, report.date].map((date) => el("span", {}, shortDate(date)));
  const strip = el("span", { class: "strip", "aria-hidden": "true" }, ...marks, ...ends);
  const whole =
    owner !== file && linkTo({ fn: "", fixes: "all" }, {}, `All ${counted(file.fix_count, "fix")} of the file`);
  const summary = el("summary", {}, title, " ", label, strip);
  return el(
    "details",
    { class: "history", "data-fold": "history", open: Boolean(route.fixes) || owner !== file },
    summary,
    el("ol", {}, ...fixes.map(fixItem)),
    whole,
  );
}

function fileFigures(/** @type {ReportFile} */ file) {
  const figures = {
    Fixes: file.fix_count,
    Mass: file.fix_mass.toFixed(1),
    Candidates: file.raw_fix_count,
    Changes: file.change_count,
  };
  const pairs = Object.entries(figures).map(([term, value]) => el("div", {}, el("dt", {}, term), el("dd", {}, value)));
  const meaning = `Mass is the fixes weighted by age. Candidates are all commits that read like a fix, counted or not.`;
  return el("div", {}, el("dl", "figures", ...pairs), el("p", "within", meaning));
}

function fileFunctions(/** @type {ReportFile} */ file) {
  const all = file.symbols.map((symbol) => ({ file, symbol }));
  const { fixes, last, changes } = functionColumns(all);
  const columns = [fixes, { key: "function", label: "Function", cell: functionLink }, last, changes];
  const [only, table] = [el("input", { type: "checkbox" }), el("div")];
  const draw = () => {
    const rows = all.filter(({ symbol }) => !only.checked || symbol.fix_count > 0);
    fill(table, plainTable({ columns, rows, target: fixesOf }));
  };
  only.addEventListener("change", draw);
  draw();
  const filter = el("label", "filter", only, "Bug-fixed only");
  return el("section", "", el("div", "caption", el("h3", {}, "Functions"), filter), table);
}

/** Says that the function of the route has no fix, or is not here. The file's fixes must not pass for its own. */
function functionNotice(/** @type {ReportFile | undefined} */ file) {
  if (/^\d+$/.test(route.fixes ?? "")) {
    return el(
      "p",
      "notice",
      "This link is from an older report and does not name its function. Here is the whole file.",
    );
  }
  if (!route.fn) return undefined;
  const symbol = file && symbolOfRoute(file);
  if (symbol?.fix_count) return undefined;
  const known = symbol ?? report.risk.entries.find(({ path, key }) => path === route.file && key === route.fn);
  const sentence = known
    ? ` had no counted fix in the last ${report.window}.`
    : ` is not in this report. It was renamed, moved or removed, or has not changed in the last ${report.window}.`;
  const name = el("code", {}, known?.display_name ?? route.fn);
  return el("p", "notice", name, sentence, " What follows is about its file.");
}

/** Why the route's function is on the risk list, or else why any of the file's are. */
function riskReasons(/** @type {string} */ path) {
  const items = [];
  for (const [at, entry] of report.risk.entries.entries()) {
    if (entry.path !== path || (route.fn && entry.key !== route.fn)) continue;
    const name = entry.display_name && symbolLink(riskyPlace(entry), entry.display_name, entry.line ?? 1);
    items.push(el("li", {}, el("p", {}, `Rank ${at + 1} `, name), el("p", "why", entry.why)));
  }
  return items.length > 0 && el("section", "reasons", el("h3", {}, "On the risk list"), el("ol", {}, ...items));
}

/** @returns {Child[]} */
function fileSummary(/** @type {string} */ path) {
  const file = filesByPath.get(path);
  if (file?.line) {
    return [el("p", "line", file.line), fileFigures(file), bugHistory(file), file.note && el("p", "detail", file.note)];
  }
  const onMap = folderEntries()
    .get(path.split("/").slice(0, -1).join("/"))
    ?.children.find((entry) => entry.path === path);
  if (onMap?.mass !== 0) {
    return [
      el(
        "p",
        "line",
        `${path} is not among this page's files. `,
        ...withCode("`fixlens show` gives any file's fixes."),
      ),
    ];
  }
  const changes = file ? ` It had ${counted(file.change_count, "change")}.` : "";
  return [el("p", "line", `This file had no counted fix in the last ${report.window}.${changes}`)];
}

/** @returns {Child[]} */
function fileBody(/** @type {string} */ path) {
  const file = filesByPath.get(path);
  const functions = file && file.symbols.length > 0 && fileFunctions(file);
  if (route.fn) return [riskReasons(path), functionNotice(file), ...fileSummary(path), functions];
  return [functionNotice(file), ...fileSummary(path), functions, riskReasons(path)];
}

/** The files behind a tile such as "42 more", those with fixes first. */
function smallFiles() {
  const entries = folderEntries().get(route.folder ?? "")?.children ?? [];
  const smallest = entries.toSorted((a, b) => a.bytes - b.bytes).slice(0, Number(route.small));
  return smallest.flatMap(filesIn).sort((a, b) => b.mass - a.mass || ALPHABET.compare(a.path, b.path));
}

/** @returns {Child[]} */
function smallFilesBody(/** @type {Entry[]} */ files) {
  const fixesOfEntry = (/** @type {Entry} */ { path, mass }) => {
    const file = filesByPath.get(path);
    // A page that was shortened knows of some files only that they were fixed.
    return file ? countLink(file) : el("span", "muted", mass > 0 ? "some" : 0);
  };
  /** @type {Column<Entry>[]} */
  const columns = [
    { key: "fixes", label: "Fixes", type: "number", cell: fixesOfEntry },
    { key: "file", label: "File", cell: ({ path }) => fileLink(path) },
  ];
  const rows = files.slice(0, MAX_SMALL_FILES);
  const cut = rows.length < files.length && ` These are the first ${rows.length}.`;
  return [
    el("p", "line", "They are too small to draw on the map. Those with fixes come first.", cut),
    plainTable({ columns, rows }),
  ];
}

/** @returns {Part} */
function fileDrawer() {
  const [title, body] = [el("h2", { id: "drawer-title", class: "path" }), el("div", "body")];
  const [actions, close] = [el("span"), el("button", { type: "button", class: "close", "aria-label": "Close" }, "×")];
  const node = el("dialog", { "aria-labelledby": title.id }, el("div", "head", title, actions, close), body);
  const leave = () => go({ ...route, ...NO_DRAWER });
  close.addEventListener("click", leave);
  node.addEventListener("close", () => (route.file || route.small) && !node.open && leave());
  // The backdrop's clicks arrive at the dialog itself, which its two children otherwise cover.
  node.addEventListener("click", (event) => event.target === node && leave());
  const draw = () => {
    if (route.file) {
      fill(title, ...pathText(route.file));
      fill(actions, editor && linkTo({ file: route.file }, { class: "chip", "data-line": 1 }, "Open file"));
      fill(body, ...fileBody(route.file));
    } else if (route.small) {
      const files = smallFiles();
      fill(title, ...pathText(`${route.folder || report.repository}/${counted(files.length, "small file")}`));
      fill(actions);
      fill(body, ...smallFilesBody(files));
    } else {
      node.close();
      return fill(body);
    }
    if (!node.open) node.showModal();
    body.scrollTop = 0;
    /** @type {HTMLElement} */ (body.querySelector(".history[open] > summary") ?? close).focus({ preventScroll: true });
  };
  const shown = () => [route.file, route.fn, route.fixes, route.small, route.folder].map((value) => value || "");
  return { node, update: whenChanged(shown, draw) };
}
