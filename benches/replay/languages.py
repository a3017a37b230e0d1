"""Regular expressions for each language's comments, strings, imports and functions.

They are rough, and share nothing with fixlens, so that the cases do not depend on its parsers.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath

SLASH_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"
HASH_COMMENT = r"#[^\n]*"
DOUBLE_QUOTED = r'"(?:\\[\s\S]|[^"\\\n])*"'
QUOTED = DOUBLE_QUOTED + r"|'(?:\\.|[^'\\\n])*'"
TRIPLE_QUOTED = r'"""[\s\S]*?"""'
REGEX_LITERAL = r"(?:(?<=[(!\[])|(?<=[=,:&|~ ] ))/(?![ *])(?:\\.|\[(?:\\.|[^]\n])*\]|[^/\\\n\[])+/"


@dataclass(frozen=True)
class Language:
    comment: str
    string: str
    # A whole import statement, from the first word of its line.
    imports: str
    # A function's first line, from its first word. The last group that matches is the name.
    function: str
    # What ends a simple statement.
    terminator: str = ""
    # What a formatter puts after the last of several arguments that have a line each.
    trailing_comma: str = ","
    # Lines that a new file needs before its first function.
    preamble: str | None = None


C = Language(
    comment=SLASH_COMMENT,
    string=QUOTED,
    imports=r"#\s*include.*",
    function=r"(?<!\s)\w[\w *]*[ *](\w+)\([^;]*$",
    terminator=";",
    trailing_comma="",
)
CSHARP = Language(
    comment=SLASH_COMMENT,
    string=rf'{TRIPLE_QUOTED}|@"(?:""|[^"])*"|{QUOTED}',
    imports=r"using (?:static )?[\w.]+(?: = [\w.]+)?;",
    function=r"(?:public|private|protected|internal) [^=(]*?(\w+)(?:<[^(]*>)?\(",
    terminator=";",
    trailing_comma="",
    preamble=r"namespace .*;",
)
GO = Language(
    comment=SLASH_COMMENT,
    string=rf"`[^`]*`|{QUOTED}",
    imports=r"import (?:\([^)]*\)|.*)",
    function=r"func (?:\([^)]*\) )?(\w+)[(\[]",
    preamble=r"package ",
)
JAVA = Language(
    comment=SLASH_COMMENT,
    string=rf"{TRIPLE_QUOTED}|{QUOTED}",
    imports=r"import .*",
    function=CSHARP.function,
    terminator=";",
    trailing_comma="",
    preamble=r"package ",
)
JAVASCRIPT = Language(
    comment=SLASH_COMMENT,
    string=rf"`(?:\\[\s\S]|\$\{{[^{{}}]*\}}|[^`\\])*`|{QUOTED}|{REGEX_LITERAL}",
    imports=r"""import\s[^'"(]*['"].*""",
    function=r"(?:export |default |async )*function\*? (\w+)"
    r"|(?:export )?const (\w+) = (?:async )?\(.*=> \{$"
    r"|(?:\w+ )*(?!(?:if|for|while|switch|catch|await)\b)(\w+)\([^()]*\)(?:: .*)? \{$",
)
KOTLIN = Language(
    comment=SLASH_COMMENT,
    string=rf"{TRIPLE_QUOTED}|{QUOTED}",
    imports=r"import .*",
    function=r"(?:@?\w+ )*fun [^(]*?(\w+)\(",
    preamble=r"package ",
)
PHP = Language(
    comment=SLASH_COMMENT,
    string=r"<<<['\"]?(?P<end>\w+)[\s\S]*?\n\s*(?P=end)\b"
    r"""|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'""",
    imports=r"(?<![ \t])use [^;]*;",
    function=r"(?:\w+ )*function &?(\w+)\(",
    terminator=";",
    preamble=r"<\?php|namespace .*;",
)
PYTHON = Language(
    comment=HASH_COMMENT,
    string=rf"{TRIPLE_QUOTED}|'''[\s\S]*?'''|{QUOTED}",
    imports=r"from \S+ import (?:\([^)]*\)|.*)|import .*",
    function=r"(?:async )?def (\w+)",
)
RUBY = Language(
    comment=HASH_COMMENT,
    string=r"<<[~-]['\"]?(?P<end>[A-Z_]+)[\s\S]*?\n\s*(?P=end)\b"
    rf"|%[rwiq]\(.*\)|%r\{{.*\}}|{QUOTED}|{REGEX_LITERAL}",
    imports=r"require(?:_relative)? .*",
    function=r"def ([\w.?!=]+)",
    trailing_comma="",
)
RUST = Language(
    comment=SLASH_COMMENT,
    string=r'\br(?P<end>#*)"[\s\S]*?"(?P=end)|"(?:\\[\s\S]|[^"\\])*"' r"|'(?:\\.[^']*|[^'\\])'",
    imports=r"(?:pub(?:\(\w+\))? )?use [^;]*;",
    function=r"(?:pub(?:\(.*?\))? |async |const |unsafe )*fn (\w+)",
    terminator=";",
)

BY_EXTENSION = {
    ".c": C,
    ".cs": CSHARP,
    ".go": GO,
    ".h": C,
    ".java": JAVA,
    ".js": JAVASCRIPT,
    ".kt": KOTLIN,
    ".php": PHP,
    ".py": PYTHON,
    ".rb": RUBY,
    ".rs": RUST,
    ".ts": JAVASCRIPT,
}


def language_of(path: str) -> Language | None:
    return BY_EXTENSION.get(PurePosixPath(path).suffix)
