// Fixes over time: a bar for each period, and the average of each half of the window as a line.

const DAYS = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const PERIOD_DAYS = Math.max(...report.periods.map(({ days_ago }) => days_ago.end - days_ago.start));
const PERIOD_NAME = { 1: "day", 7: "week" }[PERIOD_DAYS] ?? counted(PERIOD_DAYS / 7, "week");

/** "Mar 3", or the date as it is where a year alone would not place it. */
function shortDate(/** @type {string} */ date) {
  return report.window_days > 365 ? date : DAYS.format(new Date(date));
}

function periodName(/** @type {Period} */ { from, to }) {
  return from === to ? shortDate(from) : `${shortDate(from)} to ${shortDate(to)}`;
}

/** The period that holds a day. One that is dated in the future belongs to the last. */
function periodOf(/** @type {string} */ date) {
  return report.periods.findLast(({ from }) => from <= date);
}

/** Where a period lies in the chart's width. */
function spanOf(/** @type {Period} */ { days_ago: { start, end } }) {
  return { right: `${(100 * start) / report.window_days}%`, width: `${(100 * (end - start)) / report.window_days}%` };
}

/** The least round and even number that is not below `value`, so that half of it is whole. */
function roundedUp(/** @type {number} */ value) {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 4)));
  return Math.max(2, Math.ceil(value / step) * step);
}

/**
 * @param {boolean} withRaw whether the candidates stand behind the fixes
 * @returns {Part}
 */
function fixChart(withRaw) {
  const most = roundedUp(Math.max(...report.periods.map(({ fixes, candidates }) => (withRaw ? candidates : fixes))));
  const height = (/** @type {number} */ value) => `${(100 * value) / most}%`;
  const bars = report.periods.map((period, at) => {
    const counts = [counted(period.fixes, "fix"), counted(period.candidates, "candidate")];
    const label = `${periodName(period)}: ${counts.join(", ")}, ${counted(period.changes, "change")}`;
    const raw = withRaw && styled(el("i", "raw"), { height: height(period.candidates) });
    const fixes = styled(el("i", "counted"), { height: height(period.fixes) });
    const attributes = { "aria-label": label, tabindex: at === report.periods.length - 1 ? 0 : -1 };
    return styled(linkTo({ view: "fixes", period: period.from }, attributes, raw, fixes), spanOf(period));
  });
  const { direction, earlier, recent } = report.trend;
  const means = (direction === "unknown" ? [] : [earlier, recent]).map((half) => {
    const mean = (half.fixes * PERIOD_DAYS) / (half.days_ago.end - half.days_ago.start);
    return styled(el("i", "mean"), { ...spanOf(half), bottom: height(mean) });
  });
  const rules = [0, most / 2, most].map((value) =>
    styled(el("div", "rule", el("span", {}, value)), { bottom: height(value) }),
  );
  const name = `Fixes per ${PERIOD_NAME}`;
  const plot = el("div", { class: "plot", role: "group", "aria-label": name }, ...rules, ...bars, ...means);
  arrowKeys(plot);
  const dates = [report.periods[0].from, recent.from, report.date].map((date) => el("span", {}, shortDate(date)));
  /** @type {[string, string][]} */
  const keys = [["counted", withRaw ? `Counted fixes per ${PERIOD_NAME}` : name]];
  if (withRaw) keys.push(["raw", "Candidates"]);
  if (means.length > 0) keys.push(["mean", "Average of each half"]);
  const node = el("div", "chart", ...withTooltip(plot), el("p", "dates", ...dates), legend(...keys));
  const update = () => {
    bars.forEach((bar, at) => (bar.ariaCurrent = report.periods[at] === periodOf(route.period ?? "") ? "true" : null));
  };
  return { node, update };
}
