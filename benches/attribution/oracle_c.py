"""Lists the functions, types and macros of C files by Universal Ctags, in the format that score.py describes.

Ctags gives each definition's lines, and its code is the tokens on them. A macro counts if it has parameters.
Whatever lies inside a function is part of it. Code under `#ifdef …_TEST` is out of scope.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|[^\s\\]""")
CTAGS = "ctags --language-force=C --output-format=json --sort=no --kinds-C=dfgstu --fields=+neS -L - -f -".split()


@dataclass
class Definition:
    kind: str
    name: str
    lines: range


def main() -> None:
    paths = sys.stdin.read()
    tags = defaultdict(list)
    for line in subprocess.run(CTAGS, input=paths.encode(), check=True, stdout=subprocess.PIPE).stdout.splitlines():
        tag = json.loads(line.decode("latin-1"))
        tags[tag["path"]].append(tag)
    for path in paths.splitlines():
        lines = COMMENT_OR_LITERAL.sub(without_comment, Path(path).read_text("latin-1")).split("\n")
        print_definitions(path, lines, definitions(tags[path], lines))


def without_comment(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n") if match[0].startswith("/") else match[0]


def definitions(tags: list[dict], lines: list[str]) -> list[Definition]:
    typedefs = {tag["line"]: tag["name"] for tag in tags if tag["kind"] == "typedef"}
    found = []
    for tag in tags:
        if "end" not in tag or tag["kind"] == "typedef" or (tag["kind"] == "macro" and "signature" not in tag):
            continue
        name, start = tag["name"], tag["line"] - 1
        if tag["kind"] == "function":
            # Ctags starts at the name, and the return type may stand above it.
            while start > 0 and re.fullmatch(r"\w[^;{}#\\]*", lines[start - 1]):
                start -= 1
        elif tag["kind"] != "macro":
            name = typedefs.get(tag["end"], name)
        if not name.startswith("__anon"):
            found.append(Definition(tag["kind"], name, range(start, tag["end"])))
    functions = [one for one in found if one.kind == "function"]
    return [one for one in found if not any(is_inside(one, function) for function in functions)]


def is_inside(inner: Definition, outer: Definition) -> bool:
    return inner.lines != outer.lines and inner.lines[0] in outer.lines and inner.lines[-1] in outer.lines


def print_definitions(path: str, lines: list[str], found: list[Definition]) -> None:
    tests = test_lines(lines)
    for definition in found:
        nested = {line for other in found if is_inside(other, definition) for line in other.lines}
        own = [lines[line] for line in definition.lines if line not in nested and line not in tests]
        tokens = re.sub(r", ([)}])", r"\1", " ".join(TOKEN.findall("\n".join(own))))
        name = definition.name if own else "~" + definition.name
        key = f"{definition.kind} {definition.name}"
        print(path, key, name, hashlib.sha1(tokens.encode()).hexdigest(), sep="\t")


def test_lines(lines: list[str]) -> set[int]:
    tests = set()
    open_ifs: list[bool] = []
    for number, line in enumerate(lines):
        directive = re.match(r"\s*#\s*(if|el|endif)", line)
        if directive and directive[1] != "if" and open_ifs:
            open_ifs.pop()
        if directive and directive[1] != "endif":
            open_ifs.append(bool(re.search(r"(ifdef |if defined ?\(?)\w+_TEST(_MAIN)?\b", line)))
        if any(open_ifs):
            tests.add(number)
    return tests


if __name__ == "__main__":
    main()
