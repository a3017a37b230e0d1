"""Lists functions and classes by Python's own parser, as score.py asks. Docstrings are no code."""

import ast
import hashlib
import sys
import warnings
from pathlib import Path

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class DefinitionPrinter(ast.NodeTransformer):
    """Takes every definition out of its parent, and prints what is left of each."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.names: list[str] = []

    def visit(self, node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                return None
            case _ if isinstance(node, Definition):
                self.names.append(node.name)
                code = hashlib.sha1(ast.dump(self.generic_visit(node)).encode()).hexdigest()
                print(self.file, ".".join(self.names), node.name, code, sep="\t")
                self.names.pop()
                return None
            case _:
                return self.generic_visit(node)


def main() -> None:
    warnings.simplefilter("ignore")
    for file in sys.stdin.read().splitlines():
        try:
            DefinitionPrinter(file).visit(ast.parse(Path(file).read_bytes()))
        except SyntaxError:
            print(file, "?", sep="\t")


if __name__ == "__main__":
    main()
