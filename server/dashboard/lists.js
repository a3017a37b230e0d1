// The views that list files and functions.

/**
 * @param {Part} table
 * @param {...Child} above
 * @returns {Part}
 */
function listView(table, ...above) {
  return { node: el("section", "", ...above, table.node), update: table.update };
}

/** @type {[term: string, meaning: string][]} */
const FILE_TERMS = [
  ["Fixes", "The bug fixes that changed the file's code. A pull request is one fix."],
  ["Mass", `The fixes, weighted by age. ${MASS_MEANING}`],
  ["Bug magnet", `A file with a mass of ${report.magnet_mass} or more.`],
  ["Candidates", "The commits to the file that read like a fix, including those that do not count as one."],
  ["Changes", "How often its code changed, fixes included."],
];

function filesView() {
  /** @type {List<ReportFile>} */
  const list = {
    noun: "file",
    rows: report.files,
    sort: "mass",
    text: textOfFile,
    target: (file) => ({ ...NO_DRAWER, file: file.path }),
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
      numberColumn("raw", "Candidates", (file) => file.raw_fix_count),
      numberColumn("changes", "Changes", (file) => file.change_count),
    ],
  };
  const title = introduction(
    `Files fixed in the last ${report.window}`,
    "Files with many recent fixes come first. Click a row for the fixes behind its numbers.",
  );
  return listView(searchableTable(list), title, glossary("What the columns mean", FILE_TERMS));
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
    text: textOfFunction,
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
  const explanation =
    "Every function, method and type that changed. A bar's length is its changes, and the coloured part is the fixes " +
    "among them: code that is only busy has a long, grey bar.";
  return listView(searchableTable(list), introduction(`Functions changed in the last ${report.window}`, explanation));
}
