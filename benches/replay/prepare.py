"""Builds one repository's cases."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from disguises import Versions
from history import History
from manifest import Case, Kind, write_cases
from repository import Repository
from reversal import CaseWriter, any_undoing, reverse_at_tip

REVERSAL_KINDS: list[Kind] = [kind for kind in Kind if kind not in (Kind.REVERT, Kind.ORDINARY)]


@dataclass(frozen=True)
class Sample:
    fixes: int
    ordinary: int
    seed: int


def prepare(clone: Path, folder: Path, sample: Sample) -> None:
    repository = Repository(folder)
    repository.copy_from(clone)
    history = History(repository)

    cases = []
    product_paths = set()
    for verdict in islice(history.ordinary_commits(), sample.ordinary):
        commit = verdict.commit
        base_time = repository.time(commit.parents[0])
        cases.append(Case(Kind.ORDINARY, commit.id, base_time, commit.subject))
        product_paths.update(verdict.product_paths)
    writer = CaseWriter(repository, history, product_paths)
    cases += reversal_cases(repository, history, writer, sample)
    cases += revert_cases(repository, history, sample)
    write_cases(folder, cases)

    counts = Counter(case.kind if case.is_undoing else "no undoing" for case in cases)
    summary = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    print(f"{folder.name}: {summary}", flush=True)


def reversal_cases(
    repository: Repository, history: History, writer: CaseWriter, sample: Sample
) -> list[Case]:
    """Each kind takes the first fixes of one random order that it can disguise."""
    cases = []
    wanted = dict.fromkeys(REVERSAL_KINDS, sample.fixes)
    for fix in history.recent_fixes(Random(sample.seed)):
        reversal = reverse_at_tip(repository, fix, history.tip.id)
        if reversal is None:
            continue
        fixes = history.pull_request(fix.commit)
        for kind in REVERSAL_KINDS if reversal.is_undoing else [Kind.ALONE]:
            if wanted[kind] == 0:
                continue
            commit = writer.write(kind, reversal, Random(f"{sample.seed} {kind} {fix.commit.id}"))
            if commit is None:
                continue
            base_time = repository.time(f"{commit}^")
            subject = fix.commit.subject
            paths = list(reversal.files)
            cases.append(Case(kind, commit, base_time, subject, fixes, paths, reversal.is_undoing))
            if reversal.is_undoing:
                wanted[kind] -= 1
        if not any(wanted.values()):
            break
    return cases


def revert_cases(repository: Repository, history: History, sample: Sample) -> list[Case]:
    """Real reverts, committed again with a neutral message."""
    cases = []
    for revert in islice(history.reverts(), sample.fixes):
        base = revert.commit.parents[0]
        product_paths = {path for fix in revert.fixes for path in fix.product_paths}
        files = {}
        for change in repository.changes(base, revert.commit.id):
            if change.old_path and change.new_path and change.old_path in product_paths:
                fixed = repository.read(base, change.old_path)
                undone = repository.read(revert.commit.id, change.new_path)
                files[change.new_path] = Versions(fixed, undone)
        fixes = [commit for fix in revert.fixes for commit in history.pull_request(fix.commit)]
        case = Case(
            kind=Kind.REVERT,
            commit=repository.commit(f"{revert.commit.id}^{{tree}}", base),
            base_time=repository.time(base),
            subject=revert.fixes[0].commit.subject,
            fixes=list(dict.fromkeys(fixes)),
            paths=list(files),
            is_undoing=any_undoing(files),
        )
        cases.append(case)
    return cases
