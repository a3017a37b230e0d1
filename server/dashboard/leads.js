// The views that give leads and not counts: the risk list, and the systems.

/**
 * Says where the rest of a cut list is.
 * @param {RiskLeads | SystemLeads} leads
 * @param {string} command
 */
function restOf({ entries, total }, command) {
  const sentence = ` These are ${entries.length} of ${NUMBERS.format(total)}; \`fixlens ${command}\` lists all.`;
  return entries.length < total ? withCode(sentence) : [];
}

/** The drawer of a function or file of the risk list. */
function riskyPlace(/** @type {RiskRow} */ { path, key }) {
  return { ...NO_DRAWER, file: path, fn: key ?? "" };
}

function capitalized(/** @type {string} */ word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** @returns {Column<RiskRow>} */
function signalColumn(/** @type {Signal} */ signal) {
  return {
    key: `signal-${signal}`,
    label: capitalized(signal),
    type: "number",
    minor: true,
    value: ({ fired }) => Number(fired.includes(signal)),
    cell: ({ fired }) =>
      el("i", fired.includes(signal) ? { class: "dot counted", role: "img", "aria-label": "applies" } : "dot all"),
  };
}

function riskView() {
  const { entries, note, signals } = report.risk;
  const ranks = new Map(entries.map((entry, at) => [entry, at + 1]));
  const place = (/** @type {RiskRow} */ entry) => {
    const [line, name] = [entry.line ?? 1, entry.display_name];
    if (!name) return fileLink(entry.path);
    const link = symbolLink(riskyPlace(entry), name, line);
    return el("p", {}, link, " ", el("span", "within", fileLink(entry.path, line)));
  };
  /** @type {List<RiskRow>} */
  const list = {
    noun: "lead",
    rows: entries,
    sort: "rank",
    text: (entry) => [entry.display_name, entry.qualified_name, entry.path, ...entry.fired].join(" "),
    target: riskyPlace,
    filter: { label: "Bug-fixed only", keeps: ({ fired }) => fired.includes("fixes") },
    columns: [
      { key: "rank", label: "Rank", value: (entry) => ranks.get(entry) ?? 0 },
      { key: "function", label: "Where and why", cell: (entry) => [place(entry), el("p", "why", entry.why)] },
      ...signals.map(({ term }) => signalColumn(term)),
    ],
  };
  // The page's own note stands above every view.
  const ownNote = (note ?? "").replace(report.note ?? "", "");
  const explanation =
    "Each function is checked for five warning signals. First comes fixed code with at least two more signals, then " +
    "other code that was fixed repeatedly, then code with two signals besides ownership. Within the first two groups, " +
    `more signals and more fixes rank higher. A high rank is a reason to look, and no proof of a bug. ${ownNote}`;
  const title = introduction("Where bugs live", ...withCode(explanation), ...restOf(report.risk, "risk --limit 0"));
  const terms = glossary(
    "What the signals mean",
    signals.map(({ term, meaning }) => [capitalized(term), meaning]),
  );
  return listView(searchableTable(list), title, terms);
}

function verdictBadge(/** @type {Verdict} */ verdict) {
  return el("span", `verdict ${verdict}`, verdict.replace(/(?<!fast)-/, " "));
}

function systemCell(/** @type {SystemRow} */ { name, why, fixes }) {
  const items = fixes.map((fix) => el("p", "subject", `${fix.date} `, el("b", {}, fix.subject), " ", ...fixLinks(fix)));
  const reading = el(
    "details",
    { class: "within", "data-fold": name },
    el("summary", {}, `${counted(fixes.length, "fix")} to read`),
    ...items,
  );
  const isOnMap = folderEntries().has(name);
  const title = isOnMap
    ? linkTo({ view: "overview", zoom: name }, { class: "path" }, ...pathText(name))
    : el("b", {}, name === "." ? "Files at the root" : name);
  return [title, el("p", "why", why), fixes.length > 0 && reading];
}

function systemsView() {
  const { entries, note, verdicts } = report.systems;
  const longest = Math.max(1, ...entries.map((system) => system.change_count));
  /** @type {List<SystemRow>} */
  const list = {
    noun: "system",
    rows: entries.toSorted((a, b) => b.fix_count - a.fix_count),
    sort: "verdict",
    text: (system) => `${system.name} ${system.verdict}`,
    columns: [
      {
        key: "verdict",
        label: "Verdict",
        value: ({ verdict }) => verdicts.findIndex(({ term }) => term === verdict),
        cell: ({ verdict }) => verdictBadge(verdict),
      },
      { key: "file", label: "System", value: (system) => system.name, cell: systemCell },
      numberColumn("percentile", "Fix percentile", (system) => system.percentile),
      numberColumn("count", "Fixes", (system) => system.fix_count),
      numberColumn("changes", "Changes", (system) => system.change_count),
      { key: "share", label: "Fixes among changes", minor: true, cell: (system) => shareBar(system, longest) },
    ],
  };
  const title = introduction(
    "Which parts are fragile, and which only busy",
    "A system is a folder, or a set of files that the config names. A pull request is one change. ",
    "The most pressing verdicts come first, and within each the most fixes. ",
    ...withCode(note ?? ""),
    ...restOf(report.systems, "systems --limit 0"),
  );
  /** @type {[Child, string][]} */
  const terms = verdicts.map(({ term, meaning }) => [verdictBadge(term), meaning]);
  terms.push([
    "Fix percentile",
    "At 90, it had more fixes than about 90% of the systems. A large system tends to be high.",
  ]);
  return listView(searchableTable(list), title, glossary("What the verdicts and the percentile mean", terms));
}
