// One file: its line, its bug history and its functions.

function fixItem(/** @type {ReportFix} */ fix) {
  const when = el("span", {}, `${ageOf(fix.days_ago)} · ${fix.date}`);
  const tests = fix.tests.length > 0 && el("summary", {}, counted(fix.tests.length, "test file"));
  return el(
    "li",
    {},
    el("p", "subject", fix.subject),
    el("p", "facts", when, ...fixLinks(fix)),
    tests && el("details", "within", tests, ...fix.tests.map((path) => el("p", {}, path))),
  );
}

/** The fixes of the file, or of the function that the route names. Its summary holds the last one's age. */
function bugHistory(/** @type {ReportFile} */ file) {
  const symbol = route.fixes ? file.symbols[Number(route.fixes)] : undefined;
  const owner = symbol?.fix_count ? symbol : file;
  const fixes = owner.fixes.flatMap((commit) => fixesByCommit.get(commit) ?? []);
  const title = el("b", {}, "Bug history", ...(owner === symbol ? [" of ", el("code", {}, symbol.name)] : []));
  const label = el("span", "muted", `${counted(owner.fix_count, "fix")} · ${recency(owner.last_fix_days_ago)}`);
  const marks = fixes.map((fix) => styled(el("i"), { right: `${(100 * fix.days_ago) / report.window_days}%` }));
  const ends = [report.periods[0].from, report.date].map((date) => el("span", {}, shortDate(date)));
  const strip = el("span", { class: "strip", "aria-hidden": "true" }, ...marks, ...ends);
  const whole = owner !== file && linkTo({ fixes: "all" }, {}, `All ${counted(file.fix_count, "fix")} of the file`);
  const summary = el("summary", {}, title, " ", label, strip);
  return el(
    "details",
    { class: "history", open: Boolean(route.fixes) },
    summary,
    el("ol", {}, ...fixes.map(fixItem)),
    whole,
  );
}

function fileFigures(/** @type {ReportFile} */ file) {
  const figures = {
    Fixes: file.fix_count,
    Mass: file.fix_mass.toFixed(1),
    "Raw fixes": file.raw_fix_count,
    Changes: file.change_count,
  };
  const pairs = Object.entries(figures).map(([term, value]) => el("div", {}, el("dt", {}, term), el("dd", {}, value)));
  return el("dl", "figures", ...pairs);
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

/** @returns {Child[]} */
function drawerBody(/** @type {string} */ path) {
  const file = filesByPath.get(path);
  const functions = file && file.symbols.length > 0 && fileFunctions(file);
  if (file?.line) {
    const note = file.note && el("p", "detail", file.note);
    return [el("p", "line", file.line), fileFigures(file), bugHistory(file), note, functions];
  }
  const onMap = folderEntries()
    .get(path.split("/").slice(0, -1).join("/"))
    ?.children.find((entry) => entry.path === path);
  if (onMap?.mass === 0) return [el("p", "line", `No counted fix in the last ${report.window}.`), functions];
  return [
    el("p", "line", `${path} is not among this page's files. `, ...withCode("`fixlens show` gives any file's fixes.")),
  ];
}

/** @returns {Part} */
function fileDrawer() {
  const [title, body] = [el("h2", { id: "drawer-title", class: "path" }), el("div", "body")];
  const [actions, close] = [el("span"), el("button", { type: "button", class: "close", "aria-label": "Close" }, "×")];
  const node = el("dialog", { "aria-labelledby": title.id }, el("div", "head", title, actions, close), body);
  const leave = () => go({ ...route, file: "", fixes: "" });
  close.addEventListener("click", leave);
  node.addEventListener("close", () => route.file && !node.open && leave());
  // The backdrop's clicks arrive at the dialog itself, which its two children otherwise cover.
  node.addEventListener("click", (event) => event.target === node && leave());
  const draw = () => {
    if (!route.file) {
      node.close();
      return fill(body);
    }
    fill(title, ...pathText(route.file));
    fill(actions, editor && linkTo({ file: route.file }, { class: "chip", "data-line": 1 }, "Open file"));
    fill(body, ...drawerBody(route.file));
    if (!node.open) node.showModal();
    body.scrollTop = 0;
    ((route.fixes && body.querySelector("summary")) || close).focus({ preventScroll: true });
  };
  return { node, update: whenChanged(() => [route.file || "", route.fixes || ""], draw) };
}
