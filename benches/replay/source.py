"""Reads a file's lines and functions, and says whether an edit can be an undoing at all."""

import re
from dataclasses import dataclass

from languages import PYTHON, Language, language_of

# Stands for each character of a string, so that brackets and commas in it are not seen.
STRING_FILLER = "\0"
# At a function's own indentation, these lines continue it: `) -> bool {`, `where`, `rescue`.
CONTINUATION = re.compile(r"[)\]>{]|\}.*[{(,]$|(?:where|rescue|ensure|else)\b")
BLOCK_END = re.compile(r"\}|end\b")
# Preprocessor directives and labels stand at the margin, whatever block they are in.
AT_MARGIN = re.compile(r"#\s*(?:if|el|endif|define|undef|pragma|nullable)|\w+:$")


@dataclass(frozen=True)
class Line:
    text: str
    # The same columns, with comments blanked and strings filled.
    code: str
    starts_in_string: bool

    @property
    def indent(self) -> int:
        return len(self.code) - len(self.code.lstrip())

    @property
    def shows_nesting(self) -> bool:
        """Whether its indentation tells which block it is in."""
        if self.starts_in_string or AT_MARGIN.match(self.code.rstrip()):
            return False
        return bool(self.code.strip())


@dataclass(frozen=True)
class Function:
    name: str
    indent: int
    # Its lines, with the comments and attributes above it.
    span: range


class SourceFile:
    def __init__(self, text: str, language: Language) -> None:
        self.language = language
        self.lines = read_lines(text, language)

    def text_of(self, span: range) -> list[str]:
        return [self.lines[number].text for number in span]

    def text_without(self, functions: list[Function]) -> str:
        dropped = {number for function in functions for number in function.span}
        return "\n".join(line.text for at, line in enumerate(self.lines) if at not in dropped)

    def functions(self) -> list[Function]:
        """All functions in order, nested ones too. Indentation tells where each ends."""
        header = re.compile(self.language.function)
        functions = []
        for number, line in enumerate(self.lines):
            match = header.match(line.code.rstrip(), line.indent)
            if match and match.lastindex:
                span = range(self._attributes_start(number), self._block_end(number))
                functions.append(Function(match[match.lastindex], line.indent, span))
        return functions

    def outer_functions(self) -> list[Function]:
        outer: list[Function] = []
        for function in self.functions():
            if not outer or function.span.start >= outer[-1].span.stop:
                outer.append(function)
        return outer

    def enclosing_headers(self, function: Function) -> list[range]:
        """The opening lines of each class or module around the function, outermost first."""
        headers = []
        indent = function.indent
        stop = None
        for number in reversed(range(function.span.start)):
            line = self.lines[number]
            if not line.shows_nesting or line.indent >= indent:
                continue
            stop = stop or number + 1
            if not CONTINUATION.match(line.code.strip()):
                headers.append(range(number, stop))
                indent = line.indent
                stop = None
        return headers[::-1]

    def closing_line(self, header: range) -> str:
        """The `}` or `end` of the block that the header opens. In Python it is empty."""
        last = self.lines[self._block_end(header.start) - 1]
        return last.text if BLOCK_END.match(last.code.strip()) else ""

    def _attributes_start(self, header: int) -> int:
        start = header
        while start > 0:
            above = self.lines[start - 1]
            is_comment = above.text.strip() and not above.code.strip()
            if not is_comment and not above.code.lstrip().startswith(("@", "#[", "[")):
                break
            start -= 1
        return start

    def _block_end(self, header: int) -> int:
        end = header + 1
        for number in range(header + 1, len(self.lines)):
            line = self.lines[number]
            if line.shows_nesting and line.indent <= self.lines[header].indent:
                is_level = line.indent == self.lines[header].indent
                if not is_level or not CONTINUATION.match(line.code.strip()):
                    closes = is_level and BLOCK_END.match(line.code.strip())
                    return number + 1 if closes else end
            if line.code.strip():
                end = number + 1
        return end


def is_undoing(path: str, before: str, after: str) -> bool:
    """False if the edit only deletes whole functions, or touches comments, imports and layout."""
    language = language_of(path)
    if language is None:
        return before.split() != after.split()
    source = SourceFile(before, language)
    surviving = {function.name for function in SourceFile(after, language).functions()}
    deleted = [function for function in source.functions() if function.name not in surviving]
    return essence(source.text_without(deleted), language) != essence(after, language)


def essence(text: str, language: Language) -> list[str]:
    """The tokens outside comments and imports. In Python, indentation is among them."""
    kept = []
    for line in read_lines(text, language):
        pairs = zip(line.text, line.code)
        kept.append("".join(real if mask == STRING_FILLER else mask for real, mask in pairs))
    code = re.sub(rf"(?m)^[ \t]*(?:{language.imports})", "", "\n".join(kept))
    return re.findall(r"(?m)^ +(?=\S)|\w+|\S" if language is PYTHON else r"\w+|\S", code)


def read_lines(text: str, language: Language) -> list[Line]:
    pattern = rf"(?P<comment>{language.comment})|{language.string}"
    pieces = []
    position = 0
    for match in re.finditer(pattern, text):
        pieces.append(text[position : match.start()])
        if match["comment"] or (language is PYTHON and is_docstring(text, match)):
            pieces.append(re.sub(r"[^\n]", " ", match[0]))
        else:
            pieces.append(STRING_FILLER * len(match[0]))
        position = match.end()
    code = "".join(pieces) + text[position:]

    lines = []
    start = 0
    for line in text.split("\n"):
        starts_in_string = start > 0 and code[start - 1] == STRING_FILLER
        lines.append(Line(line, code[start : start + len(line)], starts_in_string))
        start += len(line) + 1
    return lines


def is_docstring(text: str, string: re.Match[str]) -> bool:
    """Whether a triple-quoted string is a statement of its own."""
    if not string[0].startswith('"""'):
        return False
    before = text[: string.start()].removesuffix("r").rstrip(" ")
    starts_line = not before or before.endswith("\n")
    return starts_line and not before.rstrip().endswith(("(", ",", "="))
