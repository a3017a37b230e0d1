// The views that give leads and not counts: the risk list, and the systems.

/** @type {Signal[]} */
const SIGNALS = ["fixes", "churn", "complexity", "coupling", "ownership"];

/**
 * Says where the rest of a cut list is.
 * @param {RiskLeads | SystemLeads} leads
 * @param {string} command
 */
function restOf({ entries, total }, command) {
  const sentence = ` These are ${entries.length} of ${NUMBERS.format(total)}; \`fixlens ${command}\` lists all.`;
  return entries.length < total ? withCode(sentence) : [];
}

/** A function or file of the risk list, linked to its fixes if it has any. */
function riskyPlace(/** @type {RiskRow} */ { path, qualified_name, line }) {
  const file = filesByPath.get(path);
  const symbol = file?.symbols.find((symbol) => symbol.line === line && symbol.qualified_name === qualified_name);
  return file && symbol ? fixesOf({ file, symbol }) : { file: path, fixes: "" };
}

/** @returns {Column<RiskRow>} */
function signalColumn(/** @type {Signal} */ signal) {
  return {
    key: `signal-${signal}`,
    label: signal[0].toUpperCase() + signal.slice(1),
    type: "number",
    minor: true,
    value: ({ fired }) => Number(fired.includes(signal)),
    cell: ({ fired }) =>
      el("i", fired.includes(signal) ? { class: "dot counted", role: "img", "aria-label": "fires" } : "dot all"),
  };
}

function riskView() {
  const { entries, note } = report.risk;
  const ranks = new Map(entries.map((entry, at) => [entry, at + 1]));
  const place = (/** @type {RiskRow} */ entry) => {
    const [line, name] = [entry.line ?? 1, entry.display_name];
    if (!name) return fileLink(entry.path);
    const link = linkTo(riskyPlace(entry), { class: "symbol", "data-line": line }, ...nameText(name));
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
      ...SIGNALS.map(signalColumn),
    ],
  };
  const explanation = `Code on which several signals agree comes first. ${note ?? ""}`;
  const title = introduction("Where bugs live", ...withCode(explanation), ...restOf(report.risk, "risk --limit 0"));
  return listView(searchableTable(list), title);
}

/** In the order of how much attention they ask for. */
const VERDICTS = {
  "likely-fragile": "A high share of fixes, and they continue",
  coupled: "Its fixes mostly span other systems",
  settling: "It had a high share of fixes, which is fading",
  mixed: "Neither fragile nor calm",
  "likely-fast-moving": "Many changes, few fixes",
  "insufficient-signal": "Too few changes to judge, or none lately",
};

function systemCell(/** @type {SystemRow} */ { name, why, fixes }) {
  const items = fixes.map((fix) => el("p", "subject", `${fix.date} `, el("b", {}, fix.subject), " ", ...fixLinks(fix)));
  const reading = el("details", "within", el("summary", {}, `${counted(fixes.length, "fix")} to read`), ...items);
  const isOnMap = folderEntries().has(name);
  const title = isOnMap
    ? linkTo({ view: "overview", zoom: name }, { class: "path" }, ...pathText(name))
    : el("b", {}, name === "." ? "Files at the root" : name);
  return [title, el("p", "why", why), fixes.length > 0 && reading];
}

function systemsView() {
  const { entries, note } = report.systems;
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
        value: ({ verdict }) => Object.keys(VERDICTS).indexOf(verdict),
        cell: ({ verdict }) =>
          el("span", { class: `verdict ${verdict}`, title: VERDICTS[verdict] }, verdict.replace(/(?<!fast)-/, " ")),
      },
      { key: "file", label: "System", value: (system) => system.name, cell: systemCell },
      numberColumn("percentile", "Percentile", (system) => system.percentile),
      numberColumn("count", "Fixes", (system) => system.fix_count),
      numberColumn("changes", "Changes", (system) => system.change_count),
      { key: "share", label: "Fixes among changes", minor: true, cell: (system) => shareBar(system, longest) },
    ],
  };
  const method = " A pull request is one change. The fixes are the same as the files', counted on the base branch.";
  const explanation = [...withCode(note ?? ""), method, ...restOf(report.systems, "systems --limit 0")];
  return listView(searchableTable(list), introduction("Which parts are fragile, and which only busy", ...explanation));
}
