// The report, and the ways that the views look things up in it.

/** @type {Dashboard} */
const report = JSON.parse(byId("data").textContent ?? "");

const filesByPath = new Map([...report.files, ...report.unfixed].map((file) => [file.path, file]));
const fixesByCommit = new Map(report.fixes.map((fix) => [fix.commit, fix]));

/** @typedef {{ file: ReportFile, symbol: ReportSymbol }} Placed */

/** @type {Placed[]} */
const allFunctions = [...filesByPath.values()].flatMap((file) => file.symbols.map((symbol) => ({ file, symbol })));

/** @typedef {{ newest: ReportFix, commits: ReportFix[], files: Set<ReportFile>, functions: string[] }} CountedFix */

/** The fixes as they are counted: the commits of one pull request are one. Newest first. */
const countedFixes = (() => {
  /** @type {Map<string | undefined, CountedFix>} */
  const groups = new Map();
  for (const fix of report.fixes) {
    if (!groups.has(fix.group)) groups.set(fix.group, { newest: fix, commits: [], files: new Set(), functions: [] });
    groups.get(fix.group)?.commits.push(fix);
  }
  for (const file of report.files) {
    for (const commit of file.fixes) groups.get(fixesByCommit.get(commit)?.group)?.files.add(file);
    for (const { fixes, display_name } of file.symbols) {
      for (const commit of fixes) groups.get(fixesByCommit.get(commit)?.group)?.functions.push(display_name);
    }
  }
  return [...groups.values()];
})();

/** The engine words every age. */
function ageOf(/** @type {number | null} */ days) {
  return days === null ? "" : report.ages[days];
}

/** The age of the latest fix, as it follows a count. "last today" would be no English. */
function recency(/** @type {number | null} */ days) {
  return `${days !== null && days < 2 ? "most recently" : "last"} ${ageOf(days)}`;
}

const NUMBERS = new Intl.NumberFormat("en");

/**
 * "1 fix", "1,200 files".
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
  return `${NUMBERS.format(number)} ${noun}${number === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

/** What "mass" means, wherever the word is used. */
const MASS_MEANING = `Each fix adds 1, and its weight halves every ${counted(report.half_life_days, "day")}.`;

/** The masses at which the map's colour deepens, as multiples of a magnet's. */
const HEAT_STEPS = [1 / 3, 2 / 3, 1, 2].map((share) => share * report.magnet_mass);

/** The class of a mass's colour: `heat-0` without a fix, up to `heat-5`. */
function heatOf(/** @type {number} */ mass) {
  return `heat-${mass > 0 ? 1 + HEAT_STEPS.filter((step) => mass + 1e-9 >= step).length : 0}`;
}
