// The views that list files, functions and fixes.

/**
 * @param {Part} table
 * @param {...Child} above
 * @returns {Part}
 */
function listView(table, ...above) {
  return { node: el("section", "", ...above, table.node), update: table.update };
}

function filesView() {
  /** @type {List<ReportFile>} */
  const list = {
    noun: "file",
    rows: report.files,
    sort: "mass",
    text: (file) => `${file.path} ${file.mostly_in ?? ""}`,
    target: (file) => ({ file: file.path }),
    filter: { label: "Magnets only", keeps: (file) => file.bug_magnet },
    columns: [
      {
        key: "fixes",
        label: "Fixes",
        type: "number",
        value: (file) => file.fix_count,
        cell: (file) => countLink(file),
      },
      {
        key: "file",
        label: "File",
        value: (file) => file.path,
        cell: (file) => [
          fileLink(file.path),
          file.mostly_in && el("span", "mostly", " mostly in ", el("code", {}, file.mostly_in)),
        ],
      },
      { key: "last", label: "Last fix", value: (file) => file.last_fix_days_ago ?? 0, cell: lastFix },
      {
        ...numberColumn("mass", "Mass", (/** @type {ReportFile} */ file) => file.fix_mass),
        cell: (file) => file.fix_mass.toFixed(1),
      },
      numberColumn("raw", "Raw", (file) => file.raw_fix_count),
      numberColumn("changes", "Changes", (file) => file.change_count),
    ],
  };
  const explanation =
    `Each fix adds 1 to a file's mass, and halves every ${counted(report.half_life_days, "day")}. ` +
    `At ${report.magnet_mass} the file is a magnet. Raw counts every candidate that touched it, before any filter.`;
  return listView(searchableTable(list), introduction(`Files fixed in the last ${report.window}`, explanation));
}

/**
 * The columns that say how often a function was fixed and changed.
 * @param {Placed[]} rows
 * @returns {Record<"fixes" | "changes" | "share" | "last", Column<Placed>>}
 */
function functionColumns(rows) {
  const longest = rows.reduce((most, { symbol }) => Math.max(most, symbol.change_count), 1);
  return {
    fixes: {
      key: "fixes",
      label: "Fixes",
      type: "number",
      value: ({ symbol }) => symbol.fix_count,
      cell: ({ file, symbol }) => countLink(file, symbol),
    },
    changes: {
      key: "changes",
      label: "Changes",

      type: "number",
      value: ({ symbol }) => symbol.change_count,
    },
    share: { key: "share", label: "Fixes among changes", minor: true, cell: ({ symbol }) => shareBar(symbol, longest) },
    last: {
      key: "last",
      label: "Last fix",
      minor: true,
      value: ({ symbol }) => symbol.last_fix_days_ago ?? Number.MAX_SAFE_INTEGER,
      cell: ({ symbol }) => el("span", "age", ageOf(symbol.last_fix_days_ago)),
    },
  };
}

function functionsView() {
  const { fixes, changes, share, last } = functionColumns(allFunctions);
  /** @type {List<Placed>} */
  const list = {
    noun: "function",
    rows: allFunctions.toSorted((a, b) => b.symbol.change_count - a.symbol.change_count),
    sort: "fixes",
    text: ({ file, symbol }) => `${symbol.display_name} ${symbol.qualified_name} ${file.path}`,
    target: fixesOf,
    filter: { label: "Bug-fixed only", keeps: ({ symbol }) => symbol.fix_count > 0 },
    columns: [
      fixes,
      {
        key: "function",
        label: "Function",
        value: ({ symbol }) => symbol.display_name,
        cell: (row) => [functionLink(row), el("p", "within", fileLink(row.file.path, row.symbol.line))],
      },
      last,
      changes,
      share,
    ],
  };
  const explanation = "Every function, method and type that changed, fixes beside changes: busy is not fragile.";
  return listView(searchableTable(list), introduction(`Functions changed in the last ${report.window}`, explanation));
}

const FILES_PER_FIX = 3;

/** @type {Column<CountedFix>[]} */
const FIX_COLUMNS = [
  {
    key: "date",
    label: "Date",
    type: "number",
    value: ({ newest }) => -newest.days_ago,
    cell: ({ newest }) => newest.date,
  },
  {
    key: "subject",
    label: "Fix",
    value: ({ newest }) => newest.subject,
    cell: ({ commits }) => commits.map((fix) => el("p", "subject", fix.subject, " ", ...fixLinks(fix))),
  },
  {
    key: "files",
    label: "Files",
    minor: true,
    cell: ({ files }) => {
      const links = [...files].map((file) => el("p", "within", fileLink(file.path)));
      const rest = links.splice(links.length > FILES_PER_FIX ? FILES_PER_FIX - 1 : FILES_PER_FIX);
      return [...links, rest.length > 0 && el("details", "within", el("summary", {}, `${rest.length} more`), ...rest)];
    },
  },
];

/** From all commits to the fixes that count. */
function funnel() {
  const { commits, candidates, fixes } = report.totals;
  /** @type {[kind: string, number: number, label: string][]} */
  const stages = [
    ["all", commits, "commits"],
    ["raw", candidates, "candidates: they read like a fix"],
    ["counted", fixes, "counted fixes"],
  ];
  const stage = (/** @type {(typeof stages)[number]} */ [kind, number, label]) => {
    const bar = styled(el("i", kind), { width: `${(100 * number) / Math.max(commits, 1)}%` });
    return el("li", {}, el("b", {}, NUMBERS.format(number)), ` ${label}`, bar);
  };
  return el("ol", "funnel", ...stages.map(stage));
}

/** @returns {Part} */
function fixesView() {
  const period = () => report.periods.find(({ from }) => from === route.period);
  const [chart, chosen] = [fixChart(true), el("span")];
  /** @type {List<CountedFix>} */
  const list = {
    noun: "fix",
    rows: countedFixes,
    sort: "date",
    columns: FIX_COLUMNS,
    text: ({ commits, files }) =>
      [...commits.flatMap((fix) => [fix.subject, fix.commit]), ...[...files].map((file) => file.path)].join(" "),
    filter: { label: "Came without a test", keeps: ({ commits }) => commits.every((fix) => fix.tests.length === 0) },
    within: ({ newest }) => {
      const [ages, age] = [period()?.days_ago, Math.min(newest.days_ago, report.window_days - 1)];
      return !ages || (age >= ages.start && age < ages.end);
    },
  };
  const table = searchableTable(list, chosen);
  const explanation =
    "A candidate counts when it changes product code that had shipped. Sweeps, reverted fixes and copies do not, " +
    "and the commits of one pull request are one fix.";
  const above = [introduction("Counted against raw fixes", explanation), el("div", "counting", funnel(), chart.node)];
  const update = () => {
    const shown = period();
    const attributes = { class: "chip", title: "Show every period" };
    fill(chosen, shown && linkTo({ period: "" }, attributes, `${periodName(shown)} ×`));
    chart.update();
    table.update();
  };
  return { ...listView(table, ...above), update };
}
