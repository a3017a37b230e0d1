"""Replays real history to measure how many undone fixes `fixlens change` catches, and how many
ordinary commits it stops. FIXLENS_BIN names the binary.

    python3 benches/replay/main.py prepare WORK CLONE...
    python3 benches/replay/main.py run WORK [NAME...]

`prepare` writes the cases as commits into WORK/NAME/repository.git, and leaves the clones alone.
`run` prints a table, and writes misses.txt, stops.txt and no-undoing.txt into WORK/NAME.
"""

import argparse
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import manifest
from judge import Selection, judge_repository, print_table
from manifest import Kind
from prepare import Sample, prepare
from repository import CommandFailed, Repository


def main() -> None:
    arguments = parse_arguments()
    work = arguments.work.resolve()
    if arguments.command == "run":
        run(work, arguments)
        return
    sample = Sample(arguments.fixes, arguments.ordinary, arguments.seed)
    for clone in map(Path.resolve, arguments.clones):
        prepare(clone, work / clone.name, sample)


def parse_arguments() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    commands = parser.add_subparsers(dest="command", required=True)

    preparing = commands.add_parser("prepare", help="build the cases")
    preparing.add_argument("work", type=Path)
    preparing.add_argument("clones", type=Path, nargs="+")
    preparing.add_argument("--fixes", type=int, default=25, help="cases of each kind of undoing")
    preparing.add_argument("--ordinary", type=int, default=200, help="ordinary commits")
    preparing.add_argument("--seed", type=int, default=1)

    running = commands.add_parser("run", help="judge the cases")
    running.add_argument("work", type=Path)
    running.add_argument("names", nargs="*", help="repositories; by default, all prepared ones")
    running.add_argument("--kinds", type=Kind, nargs="+", choices=list(Kind), default=list(Kind))
    running.add_argument("--limit", type=int, help="at most this many cases of each kind")
    running.add_argument("--jobs", type=int, default=1, help="repositories to judge at a time")
    running.add_argument("--cold", action="store_true", help="empty the caches first")
    return parser.parse_args()


def run(work: Path, arguments: argparse.Namespace) -> None:
    prepared = sorted(path.parent.name for path in work.glob(f"*/{manifest.FILE_NAME}"))
    names = arguments.names or prepared
    if not names:
        sys.exit(f"{work} has no cases; run `prepare` first")
    for name in names:
        if name not in prepared:
            sys.exit(f"{work} has no cases of {name}; run `prepare` first")
        cache_dir = Repository(work / name).cache_dir
        if arguments.cold and cache_dir.exists():
            shutil.rmtree(cache_dir)
    selection = Selection(arguments.kinds, arguments.limit)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        jobs = {name: pool.submit(judge_repository, work / name, selection) for name in names}
    print_table({name: job.result() for name, job in jobs.items()})


if __name__ == "__main__":
    try:
        main()
    except (CommandFailed, FileNotFoundError) as failure:
        sys.exit(str(failure))
