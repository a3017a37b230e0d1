"""A bare copy of a clone, in which the cases are written as commits, and fixlens run on it."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class FileChange:
    """One file of a diff. A side that does not have the file has no path."""

    old_path: str | None
    new_path: str | None


class Repository:
    def __init__(self, folder: Path) -> None:
        self.git_dir = folder / "repository.git"
        self.cache_dir = folder / "cache"

    def copy_from(self, clone: Path) -> None:
        """Borrows the clone's objects. New objects go only into the copy."""
        if not self.git_dir.exists():
            output(["git", "clone", "--quiet", "--shared", "--bare", str(clone), str(self.git_dir)])

    def fixlens(self, *arguments: str) -> str:
        binary = os.environ.get("FIXLENS_BIN", "fixlens")
        options = ["-C", str(self.git_dir), "--cache-dir", str(self.cache_dir), "--as-of", "tip"]
        return output([binary, *options, "--json", *arguments])

    def git(self, *arguments: str, stdin: str = "", time: int = 0) -> str:
        environment = {"GIT_INDEX_FILE": str(self.git_dir / "replay-index")}
        for role in ("AUTHOR", "COMMITTER"):
            environment[f"GIT_{role}_NAME"] = "Replay"
            environment[f"GIT_{role}_EMAIL"] = "replay@example.com"
            environment[f"GIT_{role}_DATE"] = f"@{time} +0000"
        return output(["git", "--git-dir", str(self.git_dir), *arguments], stdin, environment)

    def time(self, commit: str) -> int:
        return int(self.git("log", "-1", "--format=%ct", commit))

    def read(self, revision: str, path: str) -> str:
        return self.git("cat-file", "blob", f"{revision}:{path}")

    def paths(self, revision: str) -> set[str]:
        return set(self.git("ls-tree", "-r", "-z", "--name-only", revision).split("\0")[:-1])

    def changes(self, old: str, new: str) -> list[FileChange]:
        listing = self.git("diff-tree", "-r", "-M", "-z", "--name-status", old, new)
        fields = iter(listing.split("\0")[:-1])
        changes = []
        for status in fields:
            path = next(fields)
            if status == "A":
                changes.append(FileChange(None, path))
            elif status == "D":
                changes.append(FileChange(path, None))
            elif status.startswith("R"):
                changes.append(FileChange(path, next(fields)))
            else:
                changes.append(FileChange(path, path))
        return changes

    def tree(self, start: str, texts: dict[str, str], deleted: list[str] | None = None) -> str:
        """The tree of `start` without the `deleted` files and with `texts` written into it."""
        entries = [f"0 {'0' * 40}\t{path}\0" for path in deleted or []]
        for path, text in texts.items():
            blob = self.git("hash-object", "-w", "--stdin", stdin=text).strip()
            entries.append(f"100644 {blob}\t{path}\0")
        self.git("read-tree", start)
        self.git("update-index", "-z", "--index-info", stdin="".join(entries))
        return self.git("write-tree").strip()

    def merged_tree(self, base: str, ours: str, theirs: str) -> str | None:
        """Git's merge of two trees, or nothing if they conflict."""
        try:
            merged = self.git("merge-tree", "--write-tree", f"--merge-base={base}", ours, theirs)
        except CommandFailed as failure:
            if failure.status == 1:
                return None
            raise
        return merged.strip()

    def commit(self, tree: str, *parents: str) -> str:
        """A commit whose message gives nothing away, a minute after its newest parent."""
        time = max(self.time(parent) for parent in parents) + 60
        flags = [word for parent in parents for word in ("-p", parent)]
        return self.git("commit-tree", tree, *flags, "-m", "Update the sources", time=time).strip()


class CommandFailed(Exception):
    def __init__(self, command: list[str], status: int, errors: str) -> None:
        super().__init__(f"{' '.join(command)} exited with {status}: {errors.strip()}")
        self.status = status


def output(command: list[str], stdin: str = "", environment: dict[str, str] | None = None) -> str:
    """What the command prints. Bytes that are not UTF-8 survive the round trip."""
    process = subprocess.run(
        command,
        input=stdin.encode(errors="surrogateescape"),
        capture_output=True,
        env=os.environ | (environment or {}),
    )
    if process.returncode != 0:
        raise CommandFailed(command, process.returncode, process.stderr.decode(errors="replace"))
    return process.stdout.decode(errors="surrogateescape")
