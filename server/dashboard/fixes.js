// The view that lists the fixes, and says which commits count as one.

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
    cell: fixCell,
  },
  {
    key: "files",
    label: "Files",
    minor: true,
    cell: ({ newest, files }) => {
      const links = [...files].map((file) => el("p", "within", fileLink(file.path)));
      const rest = links.splice(links.length > FILES_PER_FIX ? FILES_PER_FIX - 1 : FILES_PER_FIX);
      const fold = { class: "within", "data-fold": newest.group };
      return [...links, rest.length > 0 && el("details", fold, el("summary", {}, `${rest.length} more`), ...rest)];
    },
  },
];

/** A fix under its title, with the other commits of its pull request and a sentence of its message. */
function fixCell(/** @type {CountedFix} */ { newest, commits }) {
  const lines = [el("p", "subject", newest.subject, " ", ...fixLinks(newest))];
  const sentence = tellingSentence(commits);
  if (sentence) lines.push(el("p", "why", sentence));
  for (const fix of commits) {
    if (fix === newest && !fix.commit_subject) continue;
    const hash = fix !== newest && fixLinks(fix)[0];
    lines.push(el("p", "within", "Commit: ", fix.commit_subject ?? fix.subject, " ", hash));
  }
  return lines;
}

/** The sentence for which the search found a fix, or else the one that explains it. */
function tellingSentence(/** @type {ReportFix[]} */ commits) {
  const title = searchForm(commits[0].subject);
  const words = searchWords(route.q).filter((word) => !title.includes(word));
  const sentences = commits.flatMap((fix) => fix.sentences);
  const found = sentences.find((sentence) => words.some((word) => searchForm(sentence).includes(word)));
  return found ?? commits.find((fix) => fix.explanation)?.explanation;
}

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
  const period = () => periodOf(route.period ?? "");
  const [chart, chosen] = [fixChart(true), el("span")];
  /** @type {List<CountedFix>} */
  const list = {
    noun: "fix",
    rows: countedFixes,
    sort: "date",
    columns: FIX_COLUMNS,
    text: textOfFix,
    hint: "by word, file, function or number",
    filter: { label: "Came without a test", keeps: ({ commits }) => commits.every((fix) => fix.tests.length === 0) },
    within: ({ newest }) => !period() || periodOf(newest.date) === period(),
  };
  const table = searchableTable(list, chosen);
  const explanation =
    "A commit that reads like a fix counts if it changes existing code, and not only tests, docs or layout. Very wide " +
    "commits, reverted fixes and cherry-picked copies do not count, and the commits of one pull request are one fix.";
  const above = [
    introduction(`Bug fixes in the last ${report.window}`, explanation),
    el("div", "counting", funnel(), chart.node),
  ];
  const update = () => {
    const shown = period();
    const attributes = { class: "chip", title: "Show every period" };
    fill(chosen, shown && linkTo({ period: "" }, attributes, `${periodName(shown)} ×`));
    chart.update();
    table.update();
  };
  return { ...listView(table, ...above), update };
}
