"""Picks fixes, reverts and ordinary commits from real history, with `fixlens explain`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from repository import Repository

DAY = 86_400
FIX_WINDOW_DAYS = 730
EXPLAIN_BATCH = 100
# A merge of more commits than this brings in a whole branch, not one pull request.
MAX_PULL_REQUEST_COMMITS = 30
REVERT_MESSAGE = re.compile(r"\A.*\brevert|This reverts commit", re.IGNORECASE)


@dataclass(frozen=True)
class Commit:
    id: str
    parents: list[str]
    time: int
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True)
class Verdict:
    commit: Commit
    is_fix: bool
    is_counted: bool
    product_paths: list[str]


@dataclass(frozen=True)
class Revert:
    commit: Commit
    fixes: list[Verdict]


class History:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        # Children come before their parents.
        self._commits: dict[str, Commit] = {}
        log = repository.git("log", "-z", "--date-order", "--format=%H %ct %P%n%B")
        for entry in log.split("\0")[:-1]:
            header, _, message = entry.partition("\n")
            commit, time, *parents = header.split()
            self._commits[commit] = Commit(commit, parents, int(time), message)
        self._mainline = repository.git("rev-list", "--first-parent", "HEAD").split()
        self._plain = [commit for commit in self._commits.values() if len(commit.parents) == 1]
        self.tip = self._commits[self._mainline[0]]

    def recent_fixes(self, random: Random) -> Iterator[Verdict]:
        """The counted fixes of the last two years, in random order."""
        since = self.tip.time - FIX_WINDOW_DAYS * DAY
        commits = [commit for commit in self._plain if commit.time > since]
        random.shuffle(commits)
        for verdict in self._explain(commits, self.tip, FIX_WINDOW_DAYS):
            if verdict.is_counted:
                yield verdict

    def ordinary_commits(self) -> Iterator[Verdict]:
        """The commits that change product code and are no merges or reverts, newest first."""
        commits = [commit for commit in self._plain if not REVERT_MESSAGE.search(commit.message)]
        for verdict in self._explain(commits, self.tip, FIX_WINDOW_DAYS):
            if verdict.product_paths:
                yield verdict

    def reverts(self) -> Iterator[Revert]:
        """The reverts of fixes that counted until then, newest first."""
        for commit in self._plain:
            if not REVERT_MESSAGE.search(commit.message):
                continue
            reverted = self._reverted_by(commit)
            if not any(verdict.is_fix for verdict in self._explain(reverted, self.tip, 1)):
                continue
            base = self._commits[commit.parents[0]]
            days = max(base.time - min(target.time for target in reverted), 0) // DAY + 2
            verdicts = self._explain(reverted, base, days)
            fixes = [verdict for verdict in verdicts if verdict.is_counted]
            if fixes:
                yield Revert(commit, fixes)

    def pull_request(self, fix: Commit) -> list[str]:
        """The fix, then the other commits of the pull request that merged it, if there is one."""
        if fix.id in self._mainline:
            return [fix.id]
        holders = self._descendants(fix)
        for commit in holders.values():
            if commit is fix or commit.parents[0] in holders:
                continue
            if re.search(r"#\d+", commit.subject):
                merged = self._merged_by(commit)
                if len(merged) <= MAX_PULL_REQUEST_COMMITS:
                    return [fix.id, commit.id, *(other.id for other in merged if other is not fix)]
                break
        return [fix.id]

    def mainline_after(self, fix: Commit, steps: int) -> str:
        """The commit of the main line that comes `steps` after the first one to hold the fix."""
        holders = self._descendants(fix)
        holding = [commit for commit in self._mainline if commit in holders]
        return holding[max(len(holding) - 1 - steps, 0)]

    def _explain(self, commits: list[Commit], head: Commit, days: int) -> Iterator[Verdict]:
        for start in range(0, len(commits), EXPLAIN_BATCH):
            ids = [commit.id for commit in commits[start : start + EXPLAIN_BATCH]]
            lines = self._repository.fixlens("--rev", head.id, f"--window={days}", "explain", *ids)
            for answer in map(json.loads, lines.split("\n")[:-1]):
                paths = [file["path"] for file in answer["files"] if file["shape"] == "code_fix"]
                commit = self._commits[answer["commit"]]
                yield Verdict(commit, answer["fix"], answer["counted"], paths)

    def _reverted_by(self, revert: Commit) -> list[Commit]:
        """The commits that the message names by hash, or else by their quoted subject."""
        hashes = re.findall(r"This reverts commit\s+([0-9a-f]{40})", revert.message)
        named = [self._commits[commit] for commit in hashes if commit in self._commits]
        quoted = re.match(r'[Rr]evert:? "(.+)"', revert.subject)
        if quoted and not named:
            for commit in self._plain:
                if commit.time <= revert.time and commit.subject.split(" (#")[0] == quoted[1]:
                    named = [commit]
                    break
        reverted = []
        for commit in named:
            reverted.extend(self._merged_by(commit) if len(commit.parents) > 1 else [commit])
        return reverted

    def _merged_by(self, merge: Commit) -> list[Commit]:
        ids = self._repository.git("rev-list", "--no-merges", f"{merge.parents[0]}..{merge.id}")
        return [self._commits[commit] for commit in ids.split()]

    def _descendants(self, ancestor: Commit) -> dict[str, Commit]:
        """The commit and all that hold it, oldest first."""
        found = {ancestor.id: ancestor}
        for commit in reversed(self._commits.values()):
            if any(parent in found for parent in commit.parents):
                found[commit.id] = commit
        return found
