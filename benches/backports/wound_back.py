"""Winds real release branches back halfway, and checks `fixlens backports` against what they took.

    python3 benches/backports/wound_back.py FIXLENS CLONE:BRANCH...

Git alone pairs a branch's commits with their originals: by a cherry-pick note, the patch id, a
pull request's number or the subject. `fixlens explain` only says which originals are fixes and
which change product code. Since fixlens reads messages too, each branch is asked about twice: as
it is, and squashed into one commit with a blank message, where only its content can tell.
Misses and false listings go to standard error. The clones are not changed.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

COLUMNS = [
    "branch",
    "fixes taken later, listed",
    "code changes taken later, listed",
    "fixes it had, listed",
    "the same, squashed",
    "list",
    "of fixes since",
    "apply",
    "git cherry-pick agrees",
]
# Git is asked about this many entries of each list, evenly spread.
CHERRY_PICKS = 40


@dataclass
class Commit:
    id: str
    parents: list[str]
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def title(self) -> str:
        return re.sub(r"^\[[^]]*\] *|( *\(#\d+\))+$", "", self.subject)


def output(*command: str, stdin: bytes = b"") -> str:
    ran = subprocess.run(command, check=True, stdout=subprocess.PIPE, input=stdin)
    return ran.stdout.decode(errors="replace").strip()


def commits(git: list[str], span: str) -> dict[str, Commit]:
    found = {}
    for entry in output(*git, "log", "-z", "--format=%H %P%n%B", span).split("\0"):
        if entry:
            ids, _, message = entry.partition("\n")
            commit, *parents = ids.split()
            found[commit] = Commit(commit, parents, message)
    return found


def patch_ids(git: list[str], span: str) -> dict[str, str]:
    log = subprocess.run([*git, "log", "-p", "--no-merges", span], check=True, capture_output=True)
    lines = output(*git, "patch-id", "--stable", stdin=log.stdout).splitlines()
    return {line.split()[1]: line.split()[0] for line in lines}


def originals(git: list[str], tip: str) -> dict[str, set[str]]:
    """For each of the branch's own commits, the commits of HEAD that it is a backport of."""
    of_head = commits(git, f"{tip}..HEAD")
    by_name = defaultdict(list)
    for commit in of_head.values():
        by_name[commit.id].append(commit.id)
        by_name[commit.title].append(commit.id)
        if number := re.search(r"^Merge pull request (#\d+)|\((#\d+)\)$", commit.subject):
            by_name[number[1] or number[2]].append(commit.id)
    for commit_id, patch in patch_ids(git, f"{tip}..HEAD").items():
        by_name[patch].append(commit_id)

    patches = patch_ids(git, f"HEAD..{tip}")
    found = {}
    for commit in commits(git, f"HEAD..{tip}").values():
        names = re.findall(r"cherry picked from commit (\w+)", commit.message)
        names += re.findall(r"(?:\(|[Bb]ackport |^Merge pull request )(#\d+)", commit.subject)
        names += [commit.title, patches.get(commit.id)]
        if not commit.subject.startswith("Revert"):
            found[commit.id] = {by_name[name][0] for name in names if len(by_name[name]) == 1}
    return found


def pull_requests(git: list[str], tip: str) -> dict[str, frozenset[str]]:
    """For each of HEAD's own commits, the commits that landed together with it."""
    span = f"{tip}..HEAD"
    landed = {}
    for line in output(*git, "rev-list", "--first-parent", "--parents", span).splitlines():
        commit, *parents = line.split()
        members = [commit]
        if len(parents) > 1:
            members = output(*git, "rev-list", "--no-merges", f"{parents[0]}..{commit}").split()
        for member in [commit, *members]:
            landed[member] = frozenset(members)
    return landed


def halfway(git: list[str], tip: str) -> str:
    """The middle of the branch's own first-parent line, since it last merged HEAD's."""
    base = output(*git, "merge-base", "HEAD", tip)
    descendants = output(*git, "rev-list", "--ancestry-path", f"{base}..{tip}").split()
    line = output(*git, "rev-list", "--first-parent", f"HEAD..{tip}").split()
    line = [commit for commit in line if commit in descendants]
    return line[len(line) // 2]


def git_applies(git: list[str], onto: str, picks: list[str]) -> bool:
    for pick in picks:
        command = [*git, "merge-tree", "--write-tree", f"--merge-base={pick}^", onto, pick]
        merged = subprocess.run(command, capture_output=True, text=True)
        if merged.returncode == 1:
            return False
        merged.check_returncode()
        onto = output(*git, "commit-tree", "-m", "Pick", merged.stdout.split()[0])
    return True


def listed_among(units: set[frozenset[str]], answer: dict) -> set[frozenset[str]]:
    listed = {commit for fix in answer["fixes"] for commit in fix["commits"]}
    return {unit for unit in units if unit & listed}


def measure(binary: str, clone: str, branch: str, copy: str) -> list[str]:
    output("git", "clone", "--quiet", "--shared", "--no-checkout", clone, copy)
    git = ["git", "-C", copy, "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    fixlens = [binary, "-C", copy, "--as-of", "tip", "--json"]
    tip = output("git", "-C", clone, "rev-parse", f"origin/{branch}")
    middle = halfway(git, tip)
    base = output(*git, "merge-base", "HEAD", middle)
    squashed = output(*git, "commit-tree", "-p", base, "-m", ".", f"{middle}^{{tree}}")

    landed = pull_requests(git, tip)
    early = commits(git, f"HEAD..{middle}")
    had, later = set(), set()
    for commit, sources in originals(git, tip).items():
        units = {landed[source] for source in sources if source in landed}
        (had if commit in early else later).update(units)
    later -= had

    asked = sorted(set().union(*had, *later))
    lines = output(*fixlens, "explain", *asked).splitlines() if asked else []
    verdicts = {verdict["commit"]: verdict for verdict in map(json.loads, lines)}
    fixes = {commit for commit, verdict in verdicts.items() if verdict["fix"]}
    code = {
        commit
        for commit, verdict in verdicts.items()
        if any(file["shape"] == "code_fix" for file in verdict["files"])
    }
    later_fixes = {unit for unit in later if unit & fixes}
    later_code = {unit for unit in later if unit & code}
    had_fixes = {unit for unit in had if unit & fixes}

    answer = json.loads(output(*fixlens, "backports", middle))
    by_content = json.loads(output(*fixlens, "backports", squashed))
    mistakes = {
        "missed fix": later_fixes - listed_among(later_fixes, answer),
        "missed, no fix": later_code - later_fixes - listed_among(later_code, answer),
        "listed though there": listed_among(had_fixes, answer),
        "listed though there, squashed": listed_among(had_fixes, by_content),
    }
    print(f"{branch} wound back to {middle:.10}", file=sys.stderr)
    for kind, units in mistakes.items():
        for commit in sorted(min(unit & code) for unit in units):
            print(f"  {kind}: {commit:.10} {verdicts[commit]['subject']}", file=sys.stderr)

    sample = answer["fixes"][:: len(answer["fixes"]) // CHERRY_PICKS + 1]
    agreeing = 0
    for fix in sample:
        if git_applies(git, middle, fix["commits"]) == fix["applies"]:
            agreeing += 1
        else:
            print(f"  git disagrees: {fix['commit']:.10} {fix['conflicts']}", file=sys.stderr)
    return [
        f"{Path(clone).name} {branch}",
        f"{len(listed_among(later_fixes, answer))} of {len(later_fixes)}",
        f"{len(listed_among(later_code, answer))} of {len(later_code)}",
        f"{len(listed_among(had_fixes, answer))} of {len(had_fixes)}",
        f"{len(listed_among(had_fixes, by_content))} of {len(had_fixes)}",
        str(answer["total"]),
        str(answer["fixes_since"]),
        str(sum(fix["applies"] for fix in answer["fixes"])),
        f"{agreeing} of {len(sample)}",
    ]


def main(binary: str, branches: list[str]) -> None:
    print(f"| {' | '.join(COLUMNS)} |")
    print("|---" + "|--:" * (len(COLUMNS) - 1) + "|")
    for named in branches:
        clone, _, branch = named.rpartition(":")
        with tempfile.TemporaryDirectory() as copy:
            print(f"| {' | '.join(measure(binary, clone, branch, copy))} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
