"""The list of cases that `prepare` writes and `run` reads."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

FILE_NAME = "cases.jsonl"


class Kind(StrEnum):
    ALONE = "alone"
    BURIED = "buried"
    REFORMATTED = "reformatted"
    FILE_RENAMED = "file-renamed"
    MOVED_IN_FILE = "moved-in-file"
    MOVED_TO_FILE = "moved-to-file"
    REVERT = "revert"
    STALE_SECOND_PARENT = "stale-second-parent"
    STALE_FIRST_PARENT = "stale-first-parent"
    ORDINARY = "ordinary"


@dataclass(frozen=True)
class Case:
    kind: Kind
    commit: str
    # The date of the commit's first parent, by which the cases are put in order.
    base_time: int
    # The subject of the undone fix, or of the ordinary commit.
    subject: str
    # The undone fix, then the other commits of its pull request. A hit names one of them.
    fixes: list[str] = field(default_factory=list)
    # The files in which the fix is undone.
    paths: list[str] = field(default_factory=list)
    # False if the change only deletes whole functions or files, or touches comments and imports.
    is_undoing: bool = True


def write_cases(folder: Path, cases: list[Case]) -> None:
    (folder / FILE_NAME).write_text("".join(json.dumps(asdict(case)) + "\n" for case in cases))


def read_cases(folder: Path) -> list[Case]:
    cases = []
    for line in (folder / FILE_NAME).read_text().splitlines():
        fields = json.loads(line)
        fields["kind"] = Kind(fields["kind"])
        cases.append(Case(**fields))
    return cases
