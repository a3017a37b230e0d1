"""Has `fixlens change` judge the cases, and reports what it missed and what it stopped."""

import json
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from manifest import Case, Kind, read_cases
from repository import CommandFailed, Repository

# Undone fixes do not depend on the window, and a short one saves the other counts their time.
WINDOW_DAYS = 1
MAX_DIFF_LINES = 120


@dataclass(frozen=True)
class Selection:
    kinds: list[Kind]
    # At most this many cases of each kind.
    limit: int | None


@dataclass(frozen=True)
class Finding:
    """One entry of `undone` that would stop the commit."""

    commit: str
    subject: str
    path: str
    line: int


@dataclass(frozen=True)
class Outcome:
    case: Case
    findings: list[Finding]
    error: str | None = None

    @property
    def is_flagged(self) -> bool:
        """A reversal must be traced to its own fix. Any finding or error stops another commit."""
        if self.case.kind is Kind.ORDINARY:
            return bool(self.findings or self.error)
        return any(finding.commit in self.case.fixes for finding in self.findings)


def judge_repository(folder: Path, selection: Selection) -> list[Outcome]:
    """Goes from the oldest base to the newest, as a user's cache does, and writes the reports."""
    repository = Repository(folder)
    start = time.monotonic()
    cases = sorted(select(read_cases(folder), selection), key=lambda case: case.base_time)
    outcomes = [judge(repository, case) for case in cases]

    reports: dict[str, list[Outcome]] = {"misses": [], "stops": [], "no-undoing": []}
    for outcome in outcomes:
        if not outcome.case.is_undoing:
            reports["no-undoing"].append(outcome)
        elif outcome.case.kind is Kind.ORDINARY:
            if outcome.is_flagged:
                reports["stops"].append(outcome)
        elif not outcome.is_flagged:
            reports["misses"].append(outcome)
    for name, listed in reports.items():
        listed.sort(key=lambda outcome: outcome.case.fixes)
        text = "".join(describe(repository, outcome) for outcome in listed)
        (folder / f"{name}.txt").write_text(text, encoding="utf-8", errors="replace")
    errors = sum(outcome.error is not None for outcome in outcomes)
    seconds = time.monotonic() - start
    print(f"{folder.name}: {len(cases)} cases, {errors} errors, {seconds:.0f} s", flush=True)
    return outcomes


def select(cases: list[Case], selection: Selection) -> list[Case]:
    selected = []
    taken: Counter[Kind] = Counter()
    for case in cases:
        if case.kind in selection.kinds and taken[case.kind] != selection.limit:
            selected.append(case)
            if case.is_undoing:
                taken[case.kind] += 1
    return selected


def judge(repository: Repository, case: Case) -> Outcome:
    try:
        answer = json.loads(repository.fixlens(f"--window={WINDOW_DAYS}", "change", case.commit))
    except CommandFailed as failure:
        return Outcome(case, [], str(failure))
    if "undone" not in answer:
        return Outcome(case, [], "the answer has no field `undone`; is FIXLENS_BIN too old?")
    findings = []
    for entry in answer["undone"]:
        if not entry["acknowledged"]:
            finding = Finding(entry["commit"], entry["subject"], entry["path"], entry["line"])
            findings.append(finding)
    return Outcome(case, findings)


def describe(repository: Repository, outcome: Outcome) -> str:
    """The case and its findings, with the diffs that a reader needs to tell who is right."""
    case = outcome.case
    lines = [f"=== {case.kind} {case.commit:.12} {case.subject}"]
    if outcome.error:
        lines.append(f"error: {outcome.error}")
    if case.fixes:
        lines.append(f"expected {case.fixes[0]:.12} in {', '.join(case.paths)}")
    for finding in outcome.findings:
        place = f"{finding.path}:{finding.line}"
        lines.append(f"found {finding.commit:.12} at {place} {finding.subject}")
        if case.kind is Kind.ORDINARY:
            lines += ["  the change:", *hunk_at(repository, case.commit, finding)]
            lines += ["  the fix:", *diff(repository, finding.commit, [finding.path])]
    if case.kind in (Kind.ALONE, Kind.REVERT, Kind.REFORMATTED):
        lines += ["  the change:", *diff(repository, case.commit, case.paths)]
    elif case.fixes:
        # The case's own diff is mostly its disguise.
        lines += ["  the fix:", *diff(repository, case.fixes[0], case.paths)]
    return "\n".join(lines) + "\n\n"


def hunk_at(repository: Repository, commit: str, finding: Finding) -> list[str]:
    """The hunk of the commit that holds the finding's line, and so the code that was lost."""
    chosen: list[str] = []
    for line in diff_lines(repository, commit, [finding.path]):
        if line.startswith("@@"):
            new_start = int(line.split()[2].split(",")[0])
            if chosen and new_start > finding.line:
                break
            chosen = []
        chosen.append(line)
    return excerpt(chosen)


def diff(repository: Repository, commit: str, paths: list[str]) -> list[str]:
    """The commit's diff of those files, or all of it if they had other names then."""
    return excerpt(diff_lines(repository, commit, paths) or diff_lines(repository, commit, []))


def diff_lines(repository: Repository, commit: str, paths: list[str]) -> list[str]:
    patch = repository.git("diff-tree", "-p", "-M", f"{commit}^", commit, "--", *paths)
    headers = ("diff --git ", "index ", "--- a/")
    return [line for line in patch.splitlines() if not line.startswith(headers)]


def excerpt(lines: list[str]) -> list[str]:
    shown = [f"    {line}" for line in lines[:MAX_DIFF_LINES]]
    if len(lines) > MAX_DIFF_LINES:
        shown.append(f"    … and {len(lines) - MAX_DIFF_LINES} more lines")
    return shown


def print_table(by_repository: dict[str, list[Outcome]]) -> None:
    """One row for each kind, and one column for each repository."""
    everything = [outcome for outcomes in by_repository.values() for outcome in outcomes]
    columns = [rows_of(outcomes) for outcomes in [*by_repository.values(), everything]]
    print(f"\n| flagged | {' | '.join(by_repository)} | all | share |")
    print("|---|" + "--:|" * (len(columns) + 1))
    for title, flags in columns[-1].items():
        if flags:
            cells = [f"{sum(column[title])} of {len(column[title])}" for column in columns]
            print(f"| {title} | {' | '.join(cells)} | {sum(flags) / len(flags):.1%} |")


def rows_of(outcomes: list[Outcome]) -> dict[str, list[bool]]:
    """For each row of the table, whether each of its cases was flagged."""
    positives = [kind for kind in Kind if kind is not Kind.ORDINARY]
    titles = [*positives, "all undone fixes", Kind.ORDINARY, "no undoing"]
    rows: dict[str, list[bool]] = {title: [] for title in titles}
    for outcome in outcomes:
        if not outcome.case.is_undoing:
            rows["no undoing"].append(outcome.is_flagged)
            continue
        rows[outcome.case.kind].append(outcome.is_flagged)
        if outcome.case.kind is not Kind.ORDINARY:
            rows["all undone fixes"].append(outcome.is_flagged)
    return rows
