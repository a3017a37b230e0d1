// Generated from the Rust types of `analysis::report` by `npm run generate`. Do not edit.

/**
 * How much of the window's history this clone holds.
 */
type Completeness = "complete" | "shallow" | "partial";
type TrendDirection = ("fewer" | "more") | "unclear" | "unknown";
/**
 * Whole days between an event and the as-of moment. In JSON it is that number.
 */
type Age = number;
/**
 * The qualified name, such as `Cart.add`. An overload also has the hash of its signature, as in
 * `Cart.add@5c0f1d9e`. If that is shared too, as under two `#ifdef`s, the second is
 * `Cart.add@5c0f1d9e.2`.
 */
type SymbolKey = string;
type Kind =
  | ("function" | "method" | "macro" | "class" | "struct" | "enum" | "interface" | "trait" | "module" | "type")
  | "extension"
  | "scope";
type LinkKind = "commit" | "pull_request" | "issue";
type Signal = "fixes" | "churn" | "complexity" | "coupling" | "ownership";
type Verdict = "likely-fragile" | "settling" | "coupled" | "likely-fast-moving" | "mixed" | "insufficient-signal";
/**
 * How many leading folders a path shares with the one before, the rest of it, its size in bytes
 * (null when the clone lacks the file), and its fix mass.
 *
 * @minItems 4
 * @maxItems 4
 */
type MapEntry = [number, string, number | null, number];

interface Dashboard {
  repository: string;
  branch: string | null;
  commit: string | null;
  /**
   * The last day of the window, also when that is today: a page is read later than it is
   * written.
   */
  date: string;
  /**
   * The window's length in words.
   */
  window: string;
  /**
   * The last day of the window, unless that is today.
   */
  as_of: string | null;
  window_days: number;
  /**
   * How much of the window's history this clone holds.
   */
  history: Completeness;
  /**
   * The day of the newest commit, if that is old enough to bend the answer.
   */
  quiet_since?: string | null;
  /**
   * Why the answer is empty or incomplete.
   */
  note?: string | null;
  half_life_days: number;
  magnet_mass: number;
  totals: Totals;
  /**
   * Where the fixes land; null without any.
   */
  summary: ReportFinding | null;
  trend: Trend;
  /**
   * Oldest first.
   */
  periods: Period[];
  /**
   * The wording of every age in days that appears here.
   */
  ages: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^\d+$".
     */
    [k: string]: string;
  };
  /**
   * The fixed files, highest mass first.
   */
  files: ReportFile[];
  /**
   * Files whose functions changed without a fix, busiest first.
   */
  unfixed: ReportFile[];
  /**
   * Every commit that counts, newest first.
   */
  fixes: ReportFix[];
  risk: RiskLeads;
  systems: SystemLeads;
  /**
   * Every product file, by path.
   */
  sizes: MapEntry[];
  /**
   * Whether the lists of files and fixes were cut to keep a page small.
   */
  truncated: boolean;
}
interface Totals {
  commits: number;
  candidates: number;
  fixes: number;
}
interface ReportFinding {
  headline: string;
  /**
   * The counts behind the headline.
   */
  detail: string;
}
interface Trend {
  direction: TrendDirection;
  headline: string;
  /**
   * The counts behind the headline.
   */
  detail: string;
  earlier: Period;
  recent: Period;
}
interface Period {
  /**
   * The calendar days that it holds, counted back from the last.
   * The oldest period may be shorter than the others.
   */
  days_ago: RangeOfUint32;
  from: string;
  to: string;
  fixes: number;
  /**
   * Commits that say "fix", before any filter.
   */
  candidates: number;
  /**
   * Commits that changed product code, releases and sweeps aside.
   */
  changes: number;
}
interface RangeOfUint32 {
  start: number;
  end: number;
}
/**
 * A file's JSON fields, to be flattened into an object; zeros and nulls without a fix.
 */
interface ReportFile {
  path: string;
  fix_count: number;
  fix_mass: number;
  last_fix_days_ago: Age | null;
  last_fix_at: string | null;
  bug_magnet: boolean;
  raw_fix_count: number;
  change_count: number;
  /**
   * The sentence that every surface shows; null without a fix in the window.
   */
  line: string | null;
  mostly_in: string | null;
  /**
   * Why some or all of its fixes belong to no function.
   */
  note?: string | null;
  /**
   * Newest first.
   */
  fixes: string[];
  /**
   * Those that were fixed or changed, most fixes first.
   */
  symbols: ReportSymbol[];
}
interface ReportSymbol {
  /**
   * Names it within its file, in this report and in later ones.
   */
  key: SymbolKey;
  name: string;
  qualified_name: string;
  /**
   * The qualified name as the language writes it.
   */
  display_name: string;
  kind: Kind;
  /**
   * From 1.
   */
  line: number;
  end_line: number;
  fix_count: number;
  change_count: number;
  last_fix_days_ago: Age | null;
  fixes: string[];
}
interface ReportFix {
  commit: string;
  /**
   * Equal for the commits that are one fix.
   */
  group: string;
  date: string;
  days_ago: Age;
  /**
   * The title that made it count, which can be its pull request's.
   */
  subject: string;
  /**
   * The commit's own subject, if that is another.
   */
  commit_subject?: string | null;
  /**
   * The sentence of its message that says why it was made.
   */
  explanation?: string | null;
  /**
   * The first sentences of its message and of its merge's, for the page's search.
   */
  sentences: string[];
  tests: string[];
  links: Link[];
}
interface Link {
  kind: LinkKind;
  /**
   * A short hash, or a number such as `#12`.
   */
  label: string;
  /**
   * Always `http` or `https`, and free of credentials, quotes and spaces.
   */
  url: string;
}
interface RiskLeads {
  /**
   * The top of the list that `fixlens risk` gives.
   */
  entries: RiskRow[];
  total: number;
  /**
   * Why the list is empty, or what it rests on.
   */
  note: string | null;
  /**
   * When each signal fires, under this repository's config.
   */
  signals: SignalDefinition[];
}
interface RiskRow {
  path: string;
  /**
   * Names the function within its file; null for a file.
   */
  key: SymbolKey | null;
  /**
   * Null for a file without functions.
   */
  qualified_name: string | null;
  /**
   * The qualified name as the language writes it.
   */
  display_name: string | null;
  line: number | null;
  fired: Signal[];
  why: string;
}
interface SignalDefinition {
  term: Signal;
  meaning: string;
}
interface SystemLeads {
  /**
   * The top of the list that `fixlens systems` gives.
   */
  entries: SystemRow[];
  total: number;
  /**
   * Why the list is empty, or what it rests on.
   */
  note: string | null;
  /**
   * What earns each verdict under this repository's config, the most pressing first.
   */
  verdicts: VerdictDefinition[];
}
interface SystemRow {
  name: string;
  verdict: Verdict;
  percentile: number;
  why: string;
  change_count: number;
  fix_count: number;
  fix_share: number;
  /**
   * The fixes that also corrected another system.
   */
  spanning_fix_count: number;
  /**
   * The last third of the time since its first change in the lookback.
   */
  recent_days: number;
  recent_change_count: number;
  recent_fix_count: number;
  /**
   * Those to read before believing the verdict.
   */
  fixes: SystemFixRow[];
}
interface SystemFixRow {
  commit: string;
  date: string;
  subject: string;
  links: Link[];
}
interface VerdictDefinition {
  term: Verdict;
  meaning: string;
}
