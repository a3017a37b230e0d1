"""Reverses one fix at the tip, and writes that reversal as a commit in each of its disguises."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from random import Random

import disguises
from disguises import Versions
from history import History, Verdict
from manifest import Kind
from repository import Repository
from source import is_undoing

OTHER_EDITED_FILES = 3
# How far the main line has come since the fix when a stale branch merges it. A merge is compared
# with its first parent, so merging the tip would make each case as large as years of work.
MAINLINE_STEPS = 5


@dataclass(frozen=True)
class Reversal:
    fix: Verdict
    # The tip without the fix's product code.
    tree: str
    # The files that change in place, by their path at the tip.
    files: dict[str, Versions]
    is_undoing: bool


def reverse_at_tip(repository: Repository, fix: Verdict, tip: str) -> Reversal | None:
    """Does what `git revert` would, for product code alone. A conflict gives nothing."""
    parent = fix.commit.parents[0]
    restored = {}
    deleted = []
    for change in repository.changes(parent, fix.commit.id):
        path = change.new_path or change.old_path
        if path not in fix.product_paths:
            continue
        if change.old_path is None:
            deleted.append(path)
        else:
            restored[path] = repository.read(parent, change.old_path)
    without_fix = repository.tree(fix.commit.id, restored, deleted)
    tree = repository.merged_tree(fix.commit.id, tip, without_fix)
    if tree is None:
        return None
    changes = repository.changes(tip, tree)
    if not changes:
        return None  # The tip has lost the fix already.
    files = {}
    for change in changes:
        if change.old_path and change.old_path == change.new_path:
            path = change.old_path
            files[path] = Versions(repository.read(tip, path), repository.read(tree, path))
    return Reversal(fix, tree, files, any_undoing(files))


def any_undoing(files: dict[str, Versions]) -> bool:
    return any(is_undoing(path, file.fixed, file.undone) for path, file in files.items())


class CaseWriter:
    """Writes the commit that fixlens is to judge, and any that must come before it."""

    def __init__(self, repository: Repository, history: History, product_paths: set[str]) -> None:
        self._repository = repository
        self._history = history
        self._tip = history.tip.id
        self._product_paths = sorted(product_paths & repository.paths(self._tip))

    def write(self, kind: Kind, reversal: Reversal, random: Random) -> str | None:
        """The commit, or nothing if the fix cannot be disguised in that way."""
        match kind:
            case Kind.ALONE:
                return self._repository.commit(reversal.tree, self._tip)
            case Kind.BURIED:
                return self._buried(reversal, random)
            case Kind.REFORMATTED:
                return self._reformatted(reversal)
            case Kind.FILE_RENAMED:
                renamed = {sibling(path): file for path, file in reversal.files.items()}
                return self._after_refactoring(reversal, renamed, list(reversal.files))
            case Kind.MOVED_IN_FILE:
                return self._moved_in_file(reversal)
            case Kind.MOVED_TO_FILE:
                return self._moved_to_file(reversal, random)
            case Kind.STALE_SECOND_PARENT | Kind.STALE_FIRST_PARENT:
                return self._stale_merge(kind, reversal.fix, random)
        raise ValueError(f"{kind} cases are not made from a reversal")

    def _buried(self, reversal: Reversal, random: Random) -> str:
        files = dict(reversal.files)
        others = self._other_files(reversal)
        for path in random.sample(others, min(OTHER_EDITED_FILES, len(others))):
            text = self._repository.read(self._tip, path)
            files[path] = Versions(text, text)
        texts = {path: disguises.bury(path, file, random) for path, file in files.items()}
        return self._repository.commit(self._repository.tree(reversal.tree, texts), self._tip)

    def _reformatted(self, reversal: Reversal) -> str | None:
        files = {}
        for path, file in reversal.files.items():
            fixed = disguises.reformat(path, file.fixed)
            files[path] = Versions(fixed, disguises.reformat(path, file.undone))
        if files == reversal.files:
            return None
        return self._after_refactoring(reversal, files)

    def _moved_in_file(self, reversal: Reversal) -> str | None:
        files = {}
        for path, file in reversal.files.items():
            if not is_undoing(path, file.fixed, file.undone):
                continue
            moved = disguises.move_within_file(path, file)
            if moved is None:
                return None
            files[path] = moved
        return self._after_refactoring(reversal, files)

    def _moved_to_file(self, reversal: Reversal, random: Random) -> str | None:
        """Half of the functions go to a new file, and half to the end of an existing one."""
        files = {}
        for path, file in reversal.files.items():
            if not is_undoing(path, file.fixed, file.undone):
                continue
            extraction = disguises.extract_functions(path, file)
            if extraction is None:
                return None
            suffix = PurePosixPath(path).suffix
            others = [other for other in self._other_files(reversal) if other.endswith(suffix)]
            unused = [other for other in others if other not in files]
            if unused and random.random() < 0.5:
                target = random.choice(unused)
                start = self._repository.read(self._tip, target)
            else:
                target = sibling(path)
                start = disguises.preamble(path, file.fixed)
            moved = extraction.moved
            files[path] = extraction.rest
            files[target] = Versions(start + moved.fixed, start + moved.undone)
        return self._after_refactoring(reversal, files)

    def _stale_merge(self, kind: Kind, fix: Verdict, random: Random) -> str | None:
        """A branch from before the fix edits the same files, and the merge keeps its versions."""
        repository = self._repository
        fork = fix.commit.parents[0]
        mainline = self._tip
        if kind is Kind.STALE_FIRST_PARENT:
            mainline = self._history.mainline_after(fix.commit, MAINLINE_STEPS)
        shared = repository.paths(fork) & repository.paths(mainline)
        files = {}
        stale = {}
        for path in sorted(shared.intersection(fix.product_paths)):
            fixed = repository.read(fix.commit.id, path)
            files[path] = Versions(fixed, repository.read(fork, path))
            stale[path] = disguises.bury(path, files[path], random)
        if not any_undoing(files):
            return None  # The fixed files have other names by now.
        branch = repository.commit(repository.tree(fork, stale), fork)
        tree = repository.tree(mainline, stale)
        if kind is Kind.STALE_FIRST_PARENT:
            return repository.commit(tree, branch, mainline)
        return repository.commit(tree, mainline, branch)

    def _after_refactoring(
        self, reversal: Reversal, files: dict[str, Versions], deleted: list[str] | None = None
    ) -> str:
        """Commits the fixed versions of the files on the tip, and then the undone ones."""
        repository = self._repository
        fixed = {path: file.fixed for path, file in files.items()}
        undone = {path: file.undone for path, file in files.items()}
        refactoring = repository.commit(repository.tree(self._tip, fixed, deleted), self._tip)
        return repository.commit(repository.tree(reversal.tree, undone, deleted), refactoring)

    def _other_files(self, reversal: Reversal) -> list[str]:
        touched = {*reversal.files, *reversal.fix.product_paths}
        return [path for path in self._product_paths if path not in touched]


def sibling(path: str) -> str:
    """A new name in the same folder: `src/cart.py` becomes `src/core_cart.py`."""
    old = PurePosixPath(path)
    return str(old.with_name(f"core_{old.name}"))
