"""Cuts a history 180 days back, and searches it for the subject of each later fix.

    python3 benches/search/later_fixes.py FIXLENS CLONE...

A search succeeds when a product file that the fix changed is among the first files of the answer.
The later fixes are those that `fixlens report` counts. One whose files did not exist at the cut
cannot succeed, and is counted as a miss. One whose files are all gone today is left out.

The searches run in a second clone whose only ref is the cut, so they see nothing of what came
later. The given clones are not changed.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

CUT_DAYS = 180
DAY = 86_400
TOPS = [1, 5, 10]


def output(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


class Clone:
    def __init__(self, fixlens: str, folder: str, scratch: Path) -> None:
        self.folder = folder
        self.earlier = str(scratch / Path(folder).name)
        self.git = ["git", "-C", folder]
        self.fixlens = [fixlens, "--cache-dir", str(scratch / "cache"), "--as-of", "tip", "--json"]
        tip = int(output(*self.git, "log", "-1", "--format=%ct"))
        before = f"--before=@{tip - CUT_DAYS * DAY} +0000"
        self.cut = output(*self.git, "rev-list", "-1", "--first-parent", before, "HEAD").strip()
        self.clone_at_cut()

    def clone_at_cut(self) -> None:
        output("git", "clone", "--shared", "--no-checkout", "--no-tags", self.folder, self.earlier)
        git = ["git", "-C", self.earlier]
        output(*git, "remote", "remove", "origin")
        output(*git, "remote", "add", "origin", output(*self.git, "ls-remote", "--get-url").strip())
        output(*git, "update-ref", "HEAD", self.cut)

    def later_fixes(self) -> list[tuple[str, set[str]]]:
        """The subject and the product files of each fix. A pull request is one fix."""
        command = [*self.fixlens, "-C", self.folder, "report", "--window", str(CUT_DAYS)]
        report = json.loads(output(*command))
        if report["truncated"]:
            sys.exit(f"the report of {self.folder} is cut short, so some fixes would be missing")
        later = set(output(*self.git, "rev-list", f"{self.cut}..HEAD").split())
        fixes = {fix["commit"]: fix for fix in report["fixes"] if fix["commit"] in later}
        paths = defaultdict(set)
        for file in report["files"]:
            for commit in fixes.keys() & file["fixes"]:
                paths[fixes[commit]["group"]] |= self.names_of(file["path"], commit)
        subjects = {fix["group"]: fix["subject"] for fix in fixes.values()}
        return [(subjects[group], names) for group, names in paths.items()]

    def names_of(self, path: str, commit: str) -> set[str]:
        """The report has today's path, and the file may have moved since the commit."""
        changed = output(*self.git, "show", "--format=", "--name-only", commit).splitlines()
        if path in changed:
            return {path}
        return {path} | {other for other in changed if Path(other).name == Path(path).name}

    def files_for(self, text: str) -> list[str]:
        answer = json.loads(output(*self.fixlens, "-C", self.earlier, "search", "-", text=text))
        return [file["path"] for file in answer["files"]]


def print_row(name: str, count: int, hits: dict[int, int]) -> None:
    shares = [f"{hits[top] / max(count, 1):.0%}" for top in TOPS]
    print(f"| {name} | {count} | {' | '.join(shares)} |", flush=True)


def main(fixlens: str, *folders: str) -> None:
    print("| Repository | Later fixes | First | Top five | Top ten |\n|---|--:|--:|--:|--:|")
    total = 0
    all_hits = defaultdict(int)
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            clone = Clone(fixlens, folder, Path(scratch))
            fixes = clone.later_fixes()
            hits = defaultdict(int)
            for subject, paths in fixes:
                found = clone.files_for(subject)
                for top in TOPS:
                    if paths.intersection(found[:top]):
                        hits[top] += 1
                        all_hits[top] += 1
        total += len(fixes)
        print_row(Path(folder).name, len(fixes), hits)
    print_row("all", total, all_hits)


if __name__ == "__main__":
    main(*sys.argv[1:])
