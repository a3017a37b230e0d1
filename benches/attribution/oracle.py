"""Prints the functions and classes that commits changed, by Python's own parser.

    python3 oracle.py REPOSITORY FOLDER COMMIT...

A line is a commit, a path and a bare name, with tabs between. A definition has changed when it exists on both
sides under one qualified name and its tree differs, docstrings and the definitions nested in it aside.
"""

import ast
import subprocess
import sys
import warnings
from collections import defaultdict

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Definitions(ast.NodeTransformer):
    """Takes every definition out of its parent, and keeps what is left of each."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self.found: dict[tuple[str, ...], list[str]] = defaultdict(list)

    def visit(self, node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                return None
            case _ if isinstance(node, Definition):
                self.path.append(node.name)
                self.found[tuple(self.path)].append(ast.dump(self.generic_visit(node)))
                self.path.pop()
                return None
            case _:
                return self.generic_visit(node)


def git(repository: str, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], check=True, capture_output=True).stdout


def definitions(repository: str, blob: str) -> dict[tuple[str, ...], list[str]]:
    visitor = Definitions()
    visitor.visit(ast.parse(git(repository, "cat-file", "blob", blob)))
    return visitor.found


def changed(repository: str, old_blob: str, new_blob: str) -> set[str]:
    old, new = definitions(repository, old_blob), definitions(repository, new_blob)
    # Of namesakes, such as overloads, one has changed only if a version went and another came.
    differs = (name for name in old.keys() & new.keys() if {*old[name]} - {*new[name]} and {*new[name]} - {*old[name]})
    return {name[-1] for name in differs}


def main(repository: str, folder: str, *commits: str) -> None:
    warnings.simplefilter("ignore")
    for commit in commits:
        raw = git(repository, "diff-tree", "-r", "-M", "--diff-filter=MR", f"{commit}^", commit, "--", folder)
        for line in raw.decode().splitlines():
            fields, *_, path = line.split("\t")
            if not path.endswith(".py"):
                continue
            try:
                names = changed(repository, *fields.split()[2:4])
            except SyntaxError:
                names = {"?"}
            for name in sorted(names):
                print(commit, path, name, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
