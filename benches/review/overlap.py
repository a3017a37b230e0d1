"""Checks `fixlens change`'s overlap_lines against `git diff` and `git blame`, on the newest commits of real clones.

    python3 benches/review/overlap.py FIXLENS CLONE...

Git says which lines a commit replaces or deletes and who wrote them; `fixlens explain` only says which commits count.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

COMMITS = 150


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


def removed(git: list[str], commit: str) -> dict[str, list[str]]:
    """For each old path, the `-L` flags of the lines that the commit replaces or deletes."""
    spans: dict[str, list[str]] = {}
    path, number = "", 0
    # With -U0, git cuts off the files' common end before it compares them, which can move a hunk.
    for line in output(*git, "diff", "-M", "--output-indicator-old=<", f"{commit}^", commit).split("\n"):
        if line.startswith("--- "):
            path = line.removeprefix("--- a/").rstrip("\t")
        elif hunk := re.match(r"@@ -(\d+)", line):
            number = int(hunk[1])
        elif line.startswith(("<", " ")):
            if line[0] == "<":
                spans.setdefault(path, []).append(f"-L{number},{number}")
            number += 1
    return spans


def authors(git: list[str], base: str, path: str, flags: list[str], since: int) -> Counter[tuple[str, str]]:
    """How many of the lines each commit wrote, by its path then, in a file that it did not create."""
    blame = output(*git, "blame", "--line-porcelain", f"--since=@{since} +0000", *flags, base, "--", path)
    entry = r"^([0-9a-f]{40}) \d+ \d+.*\n(?:[^\t].*\n)*?(previous .*\n)?filename (.*)\n\t"
    return Counter((commit, name) for commit, previous, name in re.findall(entry, blame, re.M) if previous)


def by_blame(git: list[str], fixlens: list[str], commit: str) -> Counter[str]:
    base = f"{commit}^"
    since = int(output(*git, "log", "-1", "--format=%ct", base)) - 182 * 86_400
    files = {path: authors(git, base, path, flags, since) for path, flags in removed(git, commit).items()}
    writers = sorted({writer for lines in files.values() for writer, _ in lines})
    verdicts = output(*fixlens, "--rev", base, "explain", *writers).splitlines() if writers else []
    fixed = {
        (verdict["commit"], file["path"])
        for verdict in map(json.loads, verdicts)
        for file in verdict["files"]
        if verdict["counted"] and file["shape"] == "code_fix"
    }
    return +Counter({path: sum(lines[writer] for writer in lines if writer in fixed) for path, lines in files.items()})


def by_fixlens(fixlens: list[str], commit: str) -> Counter[str]:
    files = json.loads(output(*fixlens, "change", commit))["files"]
    return +Counter({file.get("renamed_from", file["path"]): file["overlap_lines"] for file in files})


def main(binary: str, clones: list[str]) -> None:
    print("| repository | commits | agree | with an overlap | lines by git blame | lines by fixlens |")
    print("|---|--:|--:|--:|--:|--:|")
    for clone in clones:
        git = ["git", "-C", clone, "-c", "core.quotePath=false"]
        fixlens = [binary, "-C", clone, "--as-of", "tip", "--json"]
        commits = output(*git, "log", "--no-merges", f"-{COMMITS}", "--format=%H").split()
        pairs = [(by_blame(git, fixlens, commit), by_fixlens(fixlens, commit)) for commit in commits]
        for commit, (theirs, ours) in zip(commits, pairs):
            for path in (theirs - ours) + (ours - theirs):
                print(f"  {commit:.10} {path}: git blame {theirs[path]}, fixlens {ours[path]}", file=sys.stderr)
        cells = [
            len(pairs),
            sum(theirs == ours for theirs, ours in pairs),
            sum(bool(theirs or ours) for theirs, ours in pairs),
            sum(theirs.total() for theirs, _ in pairs),
            sum(ours.total() for _, ours in pairs),
        ]
        print(f"| {Path(clone).name} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 2 else sys.exit(__doc__)
