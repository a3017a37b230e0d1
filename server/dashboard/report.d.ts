// The page's data, as `analysis::report` serialises it.

interface Dashboard {
  repository: string;
  date: string;
  window: string;
  window_days: number;
  note?: string;
  half_life_days: number;
  magnet_mass: number;
  totals: { commits: number; candidates: number; fixes: number };
  summary: Answer | null;
  trend: Answer & { direction: "fewer" | "more" | "unclear" | "unknown"; earlier: Period; recent: Period };
  periods: Period[];
  ages: Record<number, string>;
  files: FileRow[];
  unfixed: FileRow[];
  fixes: FixRow[];
  risk: Leads<Risky>;
  systems: Leads<SystemRow>;
  sizes: [sharedFolders: number, rest: string, bytes: number | null, mass: number][];
  truncated: boolean;
}

interface Answer {
  headline: string;
  detail: string;
}

interface Period {
  days_ago: { start: number; end: number };
  from: string;
  to: string;
  fixes: number;
  candidates: number;
  changes: number;
}

interface FileRow {
  path: string;
  fix_count: number;
  fix_mass: number;
  last_fix_days_ago: number | null;
  bug_magnet: boolean;
  raw_fix_count: number;
  change_count: number;
  line: string | null;
  mostly_in: string | null;
  note?: string;
  fixes: string[];
  symbols: SymbolRow[];
}

interface SymbolRow {
  name: string;
  qualified_name: string;
  kind: string;
  line: number;
  fix_count: number;
  change_count: number;
  last_fix_days_ago: number | null;
  fixes: string[];
}

interface FixRow {
  commit: string;
  group: string;
  date: string;
  days_ago: number;
  subject: string;
  tests: string[];
  links: Link[];
}

interface Link {
  kind: "commit" | "pull_request" | "issue";
  label: string;
  url: string;
}

interface Leads<Row> {
  entries: Row[];
  total: number;
  note: string | null;
}

type Signal = "fixes" | "churn" | "complexity" | "coupling" | "ownership";

interface Risky {
  path: string;
  qualified_name: string | null;
  line: number | null;
  fired: Signal[];
  why: string;
}

interface SystemRow {
  name: string;
  verdict: "likely-fragile" | "settling" | "coupled" | "likely-fast-moving" | "mixed" | "insufficient-signal";
  percentile: number;
  why: string;
  fix_count: number;
  change_count: number;
  fixes: Pick<FixRow, "commit" | "date" | "subject" | "links">[];
}
