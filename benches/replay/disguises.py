"""Edits that make a reversed fix harder to see: unrelated work, a new layout, moved functions."""

import difflib
import re
from dataclasses import dataclass
from random import Random

from languages import Language, language_of
from source import Function, Line, SourceFile, is_undoing

# An edit right beside a deleted fix would be "something in its place", so two lines lie between.
MIN_DISTANCE = 3
NEAR_EDITS = 2
SCATTERED_EDITS = 8
CALL = re.compile(r"(?<=\w)\(")
# No comma may follow a rest parameter, as in `...rows`, or a generator, as in `x for x in rows`.
TAKES_NO_COMMA = re.compile(r", \.\.\.| for ")
# A whole statement on one line that ends in a call, such as `total = sum(rows);`.
SIMPLE_STATEMENT = re.compile(r"\s+(?!return|if|for|while|def|fun)[\w$][^{}]*\w\([^{}]*\);?\s*$")


@dataclass(frozen=True)
class Versions:
    """One file's text with the fix, and with the fix reversed."""

    fixed: str
    undone: str


@dataclass(frozen=True)
class Extraction:
    """A file split in two: the functions that the fix changed, and the rest."""

    moved: Versions
    rest: Versions


def bury(path: str, versions: Versions, random: Random) -> str:
    """The undone text with unrelated edits, some of them as near the reversal as can be."""
    language = language_of(path)
    if language is None:
        return versions.undone
    lines = SourceFile(versions.undone, language).lines
    changed = changed_lines(versions)
    distances = {}
    for number, line in enumerate(lines):
        distance = min((abs(number - other) for other in changed), default=len(lines))
        if distance >= MIN_DISTANCE and SIMPLE_STATEMENT.match(line.code):
            distances[number] = distance
    nearest_first = sorted(distances, key=distances.__getitem__)
    others = nearest_first[NEAR_EDITS:]
    chosen = nearest_first[:NEAR_EDITS] + random.sample(others, min(SCATTERED_EDITS, len(others)))

    texts = [line.text for line in lines]
    for number in chosen:
        texts[number] = edit_statement(lines[number], lines[number - 1], language, random)
    return "\n".join(texts)


def changed_lines(versions: Versions) -> list[int]:
    """The lines of the undone text that differ, or before which lines were deleted."""
    matcher = difflib.SequenceMatcher(None, versions.fixed.split("\n"), versions.undone.split("\n"))
    changed: list[int] = []
    for tag, _, _, start, stop in matcher.get_opcodes():
        if tag != "equal":
            changed.extend(range(start, max(stop, start + 1)))
    return changed


def edit_statement(line: Line, above: Line, language: Language, random: Random) -> str:
    """Adds a statement before this one, or makes it call another function."""
    follows_statement = above.indent == line.indent and above.code.rstrip().endswith((";", ")"))
    if follows_statement and random.random() < 0.7:
        margin = line.text[: line.indent]
        return f"{margin}record_step({random.randrange(1000)}){language.terminator}\n{line.text}"
    bracket = [call.start() for call in CALL.finditer(line.code)][-1]
    return f"{line.text[:bracket]}_checked{line.text[bracket:]}"


def reformat(path: str, text: str) -> str:
    """Doubles the indentation, turns tabs into spaces, and gives each argument its own line.

    Each line is treated on its own, so the versions with and without the fix get the same layout.
    """
    language = language_of(path)
    if language is None:
        return text
    texts = []
    in_macro = False
    for line in SourceFile(text, language).lines:
        is_continued = line.text.rstrip().endswith("\\")
        if line.starts_in_string or in_macro or is_continued or line.code.lstrip().startswith("#"):
            texts.append(line.text)
        else:
            old_margin = line.text[: len(line.text) - len(line.text.lstrip(" \t"))]
            margin = old_margin.replace("\t", " ") * 2
            texts.append(margin + wrap_arguments(line, margin, language).lstrip(" \t"))
        in_macro = is_continued
    return "\n".join(texts)


def wrap_arguments(line: Line, margin: str, language: Language) -> str:
    """Wraps the line's first list of several arguments."""
    for call in CALL.finditer(line.code):
        marks = argument_separators(line.code, call.start())
        arguments = [line.text[start + 1 : stop].strip() for start, stop in zip(marks, marks[1:])]
        if len(arguments) < 2 or not all(arguments):
            continue
        takes_no_comma = TAKES_NO_COMMA.search(line.code, call.end(), marks[-1])
        comma = "" if takes_no_comma else language.trailing_comma
        wrapped = ",\n".join(f"{margin}    {argument}" for argument in arguments)
        return f"{line.text[: call.end()]}\n{wrapped}{comma}\n{margin}{line.text[marks[-1] :]}"
    return line.text


def argument_separators(code: str, opening: int) -> list[int]:
    """The columns of a list's brackets and commas, or none if it goes on in the next line."""
    marks = [opening]
    depth = 0
    for column in range(opening, len(code)):
        if code[column] in "([{":
            depth += 1
        elif code[column] in ")]}":
            depth -= 1
        if depth == 0:
            return [*marks, column]
        if depth == 1 and code[column] == ",":
            marks.append(column)
    return []


def move_within_file(path: str, versions: Versions) -> Versions | None:
    """Moves each changed function to the far end of its class or file, if it has one."""
    names = changed_function_names(path, versions)
    language = language_of(path)
    if language is None or not names:
        return None
    for name in names:
        fixed = SourceFile(versions.fixed, language)
        undone = SourceFile(versions.undone, language)
        neighbour = farthest_neighbour(fixed, name, unique_functions(undone).keys() - names)
        if neighbour is None:
            return None
        versions = Versions(move_past(fixed, name, neighbour), move_past(undone, name, neighbour))
    return versions


def changed_function_names(path: str, versions: Versions) -> list[str]:
    """The functions that the reversal changes, or none if it also undoes code outside them.

    Such code would stay where it is, and give the fix away however the functions move.
    """
    language = language_of(path)
    if language is None:
        return []
    fixed = SourceFile(versions.fixed, language)
    undone = SourceFile(versions.undone, language)
    undone_functions = unique_functions(undone)
    names = []
    for name, function in unique_functions(fixed).items():
        other = undone_functions.get(name)
        if other and fixed.text_of(function.span) != undone.text_of(other.span):
            names.append(name)
    if is_undoing(path, text_without(fixed, names), text_without(undone, names)):
        return []
    return names


def unique_functions(source: SourceFile) -> dict[str, Function]:
    """The outer functions that their name identifies."""
    functions = source.outer_functions()
    names = [function.name for function in functions]
    return {function.name: function for function in functions if names.count(function.name) == 1}


def text_without(source: SourceFile, names: list[str]) -> str:
    functions = unique_functions(source)
    return source.text_without([functions[name] for name in names])


def farthest_neighbour(source: SourceFile, name: str, candidates: set[str]) -> str | None:
    functions = unique_functions(source)
    moving = functions[name]
    headers = source.enclosing_headers(moving)
    others = [other for other in functions.values() if other.name in candidates]
    others.sort(key=lambda other: -abs(other.span.start - moving.span.start))
    for other in others:
        if other.indent == moving.indent and source.enclosing_headers(other) == headers:
            return other.name
    return None


def move_past(source: SourceFile, name: str, neighbour: str) -> str:
    functions = unique_functions(source)
    span = functions[name].span
    target = functions[neighbour].span
    texts = [line.text for line in source.lines]
    moved = source.text_of(span)
    if target.start > span.start:
        texts[target.stop : target.stop] = ["", *moved]
        del texts[span.start : span.stop]
    else:
        del texts[span.start : span.stop]
        texts[target.start : target.start] = [*moved, ""]
    return "\n".join(texts)


def extract_functions(path: str, versions: Versions) -> Extraction | None:
    """Takes the changed functions out of the file, each inside a copy of its class's header."""
    names = changed_function_names(path, versions)
    language = language_of(path)
    if language is None or not names:
        return None
    fixed = SourceFile(versions.fixed, language)
    undone = SourceFile(versions.undone, language)
    return Extraction(
        moved=Versions(enclosed_functions(fixed, names), enclosed_functions(undone, names)),
        rest=Versions(text_without(fixed, names), text_without(undone, names)),
    )


def enclosed_functions(source: SourceFile, names: list[str]) -> str:
    functions = unique_functions(source)
    by_headers: dict[tuple[range, ...], list[str]] = {}
    for name in names:
        headers = tuple(source.enclosing_headers(functions[name]))
        by_headers.setdefault(headers, []).extend(["", *source.text_of(functions[name].span)])
    texts = []
    for headers, bodies in by_headers.items():
        for header in headers:
            texts.extend(source.text_of(header))
        texts.extend(bodies)
        texts.extend(source.closing_line(header) for header in reversed(headers))
    return "\n".join(texts) + "\n"


def preamble(path: str, text: str) -> str:
    """The lines of `text` that a new file beside it needs too, such as `package shop`."""
    language = language_of(path)
    if language is None or language.preamble is None:
        return ""
    return "".join(f"{line}\n" for line in re.findall(rf"(?m)^(?:{language.preamble}).*", text))
