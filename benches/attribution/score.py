"""Scores the functions that `fixlens explain` credits with a fix against other parsers.

    FIXLENS_CORPUS=~/corpus FIXLENS_BIN=fixlens python3 score.py [LANGUAGE [REPOSITORY]...]

It needs Python 3.11. Each LANGUAGE.toml beside it describes one oracle: the `extensions` that it
reads, its `command`, in which `{here}` is this folder, and `repositories` with the git pathspecs of
their product code.

An oracle only parses. It reads one path a line, and prints a line for each function and type:

    PATH <tab> KEY <tab> NAME <tab> CODE

KEY identifies the definition in both versions of a file, and overloads may share it. NAME is its
bare name, with a leading `~` if it is not to be scored, as an inline test is not. CODE is any text
that changes with its own tokens, and not with comments, layout or the definitions nested in it.
For a file that it cannot parse, it prints `PATH <tab> ?`, and that file is left out.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SAYS_FIX = r"fix\(e[sd]\)\?\b"


class Change(NamedTuple):
    commit: str
    path: str
    old_blob: str
    new_blob: str


class Definition(NamedTuple):
    key: str
    name: str
    code: str


class Pair(NamedTuple):
    commit: str
    path: str
    name: str


def main() -> None:
    oracles = {path.stem: tomllib.loads(path.read_text()) for path in sorted(HERE.glob("*.toml"))}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", nargs="?", choices=oracles)
    parser.add_argument("repositories", nargs="*")
    parser.add_argument("--commits", type=int, default=500, help="how many fixes to read")
    parser.add_argument("--skip", type=int, default=0, help="how many of the newest to pass over")
    parser.add_argument("--unplaced", action="store_true", help="list the fixes with no function")
    options = parser.parse_args()
    if "FIXLENS_CORPUS" not in os.environ:
        parser.error("set FIXLENS_CORPUS to the folder that holds the clones")

    for language, oracle in oracles.items():
        if options.language not in (None, language):
            continue
        for name in options.repositories or oracle["repositories"]:
            if name not in oracle["repositories"]:
                parser.error(f"{language}.toml does not list {name}")
            clone = Path(os.environ["FIXLENS_CORPUS"], name)
            if not clone.is_dir():
                parser.error(f"{clone} is missing; docs/accuracy.md lists what to clone")
            score(language, oracle, clone, options)


def score(language: str, oracle: dict, clone: Path, options: argparse.Namespace) -> None:
    changes = list_changes(oracle, clone, options)
    definitions = ask_oracle(oracle, clone, changes)
    explained = explain(clone, list(dict.fromkeys(change.commit for change in changes)))

    expected: set[Pair] = set()
    found: set[Pair] = set()
    renamed: set[Pair] = set()
    unread = 0
    for change in changes:
        old = definitions[change.old_blob]
        new = definitions[change.new_blob]
        if old is None or new is None:
            unread += 1
            continue
        for name in changed_names(old, new):
            if not name.startswith("~"):
                expected.add(Pair(change.commit, change.path, name))
        old_names = {definition.name for definition in old}
        new_names = {definition.name for definition in new}
        for name in explained[change.commit].get(change.path, {}).get("symbols", []):
            pair = Pair(change.commit, change.path, name)
            if f"~{name}" in new_names and pair not in expected:
                continue
            found.add(pair)
            if name in new_names - old_names and old_names - new_names:
                renamed.add(pair)

    for pair in sorted(expected - found):
        report("missed", *pair)
    for pair in sorted(found - expected):
        report("renamed" if pair in renamed else "claimed", *pair)
    agreed = len(expected & found)
    print(f"{language}, {clone.name}: {len(explained)} commits, {len(expected)} pairs")
    print(f"  precision {share(agreed, len(found))}, recall {share(agreed, len(expected))}")
    print(
        f"  precision {share(agreed, len(found - renamed))} without the {len(renamed)} pairs"
        " that fixlens takes for renamed, which an oracle cannot judge"
    )
    print(f"  {unread} of {len(changes)} changed files are left out: the oracle cannot parse them")
    count_unplaced(changes, explained, options)


def list_changes(oracle: dict, clone: Path, options: argparse.Namespace) -> list[Change]:
    """The files of the oracle's language that the newest commits which say "fix" modified."""
    log = ["log", f"-{options.commits}", f"--skip={options.skip}", "--no-merges", "--format=%H"]
    log += ["--raw", "--no-abbrev", "-M", "-i", f"--grep={SAYS_FIX}"]
    log += ["--", *oracle["repositories"][clone.name]]
    changes = []
    commit = ""
    for line in run(["git", "-C", clone, "-c", "core.quotePath=false", *log]).decode().splitlines():
        if not line.startswith(":"):
            commit = line or commit
            continue
        fields, *_, path = line.split("\t")
        _, _, old_blob, new_blob, status = fields.split()
        if status[0] in "MR" and Path(path).suffix in oracle["extensions"]:
            changes.append(Change(commit, path, old_blob, new_blob))
    return changes


def ask_oracle(
    oracle: dict, clone: Path, changes: list[Change]
) -> dict[str, list[Definition] | None]:
    """The definitions in each blob, or None if the oracle cannot parse it."""
    suffixes = {}
    for change in changes:
        suffixes[change.old_blob] = suffixes[change.new_blob] = Path(change.path).suffix
    definitions: dict[str, list[Definition] | None] = {blob: [] for blob in suffixes}
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for blob, contents in read_blobs(clone, list(suffixes)).items():
            paths.append(Path(folder, blob + suffixes[blob]))
            paths[-1].write_bytes(contents)
        command = [word.replace("{here}", str(HERE)) for word in oracle["command"]]
        answer = run(command, "".join(f"{path}\n" for path in paths))
    unread = set()
    for line in answer.decode(errors="replace").split("\n")[:-1]:
        path, *fields = line.split("\t", 3)
        if fields == ["?"]:
            unread.add(Path(path).stem)
        else:
            definitions[Path(path).stem].append(Definition(*fields))
    return definitions | dict.fromkeys(unread)


def read_blobs(clone: Path, blobs: list[str]) -> dict[str, bytes]:
    batch = run(["git", "-C", clone, "cat-file", "--batch"], "".join(f"{id}\n" for id in blobs))
    contents = {}
    start = 0
    for blob in blobs:
        header_end = batch.index(b"\n", start)
        size = batch[start:header_end].split()[-1]
        if not size.isdigit():
            sys.exit(f"{clone} lacks the blob {blob}")
        end = header_end + 1 + int(size)
        contents[blob] = batch[header_end + 1 : end]
        start = end + 1
    return contents


def explain(clone: Path, commits: list[str]) -> dict[str, dict[str, dict]]:
    """What fixlens says of each file of each commit."""
    if not commits:
        return {}
    with tempfile.TemporaryDirectory() as cache:
        command = [os.environ.get("FIXLENS_BIN", "fixlens"), "-C", clone, "--cache-dir", cache]
        # Verdicts hold at any age, and a short window spares counting the commits around them.
        lines = run([*command, "explain", "--json", "--window", "1", *commits]).splitlines()
    explained = {}
    for commit, line in zip(commits, lines, strict=True):
        explained[commit] = {file["path"]: file for file in json.loads(line)["files"]}
    return explained


def changed_names(old: list[Definition], new: list[Definition]) -> set[str]:
    """The names of the definitions that exist on both sides, and whose code differs."""
    shared_keys = {definition.key for definition in old} & {definition.key for definition in new}
    old_groups = group_namesakes(old, shared_keys)
    changed = set()
    for (key, name), new_codes in group_namesakes(new, shared_keys).items():
        old_codes = old_groups[key, name]
        # Of namesakes, such as overloads, one has changed only if a version went and another came.
        if old_codes - new_codes and new_codes - old_codes:
            changed.add(name)
    return changed


def group_namesakes(
    definitions: list[Definition], shared_keys: set[str]
) -> dict[tuple[str, str], set[str]]:
    """The code under each key and name. One that moved to another owner has only a name."""
    groups = defaultdict(set)
    for key, name, code in definitions:
        groups[key if key in shared_keys else "", name].add(code)
    return groups


def count_unplaced(changes: list[Change], explained: dict, options: argparse.Namespace) -> None:
    """Counts the commits that change product code, but no function or type that existed before."""
    code_files = defaultdict(list)
    for change in changes:
        file = explained[change.commit].get(change.path)
        if file and file["shape"] == "code_fix":
            code_files[change.commit].append(file)
    unplaced = 0
    for commit, files in code_files.items():
        if not any(file["symbols"] for file in files):
            unplaced += 1
            if options.unplaced:
                report("unplaced", commit, *(file["path"] for file in files))
    print(f"  {unplaced} of {len(code_files)} commits that change code get no function", flush=True)


def report(verdict: str, commit: str, *fields: str) -> None:
    print(f"  {verdict:<8} {commit[:10]}", *fields, file=sys.stderr)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "n/a"


def run(command: list, given: str = "") -> bytes:
    return subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True).stdout


if __name__ == "__main__":
    main()
