//! Knows how each language prints a frame.
//!
//! A pattern captures what it can of `path`, `line`, `name` and the `message` that shares the
//! line. Few are tied to the start of the line, so that a log's prefix does not hide a frame.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::frame::StackFrame;
use crate::message::pattern::wording_patterns;

wording_patterns! {
    /// `File "app.py", line 3, in run`
    PYTHON = r#"File\ \\?"(?<path>[^"]+?)\\?",\ line\ (?<line>[0-9]+)(?:,?\ in\ (?<name>\S+))?"#;
    /// `app.py:3: in run`
    PYTEST = r"(?<path>\S+\.py):(?<line>[0-9]+):\ in\ (?<name>\S+)$";
    /// `app.py:3: KeyError` or `app.py:3:`, with which pytest ends a frame that it shows in full.
    PYTEST_LONG = r"^(?<path>\S+\.py):(?<line>[0-9]+):(?:\ (?<message>\w+))?$";
    /// `1: from app.rb:3:in 'run'`, as Ruby 2.5 to 2.7 print to a terminal.
    RUBY_REVERSED = r"
        ^[0-9]+:\ from\ (?<path>.+?):(?<line>[0-9]+):in\ [`'](?<name>[^']+)'";
    /// `app.rb:3:in 'Shop::Cart#total': message`
    RUBY = r"(?<path>\S+):(?<line>[0-9]+):in\ ?[`'](?<name>[^']+)'(?::\ (?<message>.*))?";
    /// `at java.base/java.util.List.get(List.java:3)`
    JVM = r"
        (?:(?:^|\s)at\ +|^)(?:[\w.@$-]*/)*(?<name>[\w$]+\.[\w$.<>-]+)\ ?\(
        (?: (?<path>[\w$-]+\.(?:java|kts?|scala|groovy|clj))(?::(?<line>[0-9]+))?
          | native\ method | unknown\ source(?::[0-9]+)? | SourceFile(?::[0-9]+)? )\)";
    /// `at Shop.Cart.Total(Int32 n) in C:\src\Cart.cs:line 3`
    DOTNET = r"
        (?:^|\s)at\ (?<name>\w+\.[^\s(]+)\ ?\([^()]*\)(?:\+\S+)?
        (?:(?:\ \[0x\w+\])?\ in\ (?<path>.+?):(?:line\ )?(?<line>[0-9]+))?$";
    /// `at async Cart.total [as sum] (/app/cart.js:3:7)`
    V8 = r"
        (?:^|\s)at\ (?:async\ )?(?:new\ |get\ |set\ )?(?<name>\S+)(?:\ \[as\ \S+\])?\ \(
        (?: (?<path>.+?):(?<line>[0-9]+)(?::[0-9]+)? | <anonymous> | native | index\ [0-9]+ )\)";
    /// `at /app/cart.js:3:7`
    V8_UNNAMED = r"
        (?:^|[\s\]|:]\s)at\ (?:async\ )?(?<path>\S+?):(?<line>[0-9]+):[0-9]+(?:\ \{)?$";
    /// `total@https://example.com/cart.js:3:7`
    FIREFOX = r"
        (?:^|\s)(?:async\*)?(?<name>[\w$.<>/]*)@
        (?<path>(?:[a-z-]+://|/)\S+?):(?<line>[0-9]+):[0-9]+$";
    /// `#0 /app/Cart.php(3): Shop\Cart->total()`, which names the function called on that line.
    PHP = r"
        \#[0-9]+\ (?:(?<path>.+?)\((?<line>[0-9]+)\)|\[internal\ function\]):\ (?<name>[^\s(]+)";
    /// `Warning: message in /app/Cart.php on line 3`
    PHP_ERROR = r"\bin\ (?<path>\S+\.php)\ (?:on\ )?line\ (?<line>[0-9]+):?";
    /// `Shop\Cart->total() at /app/Till.php:3`, from Symfony's console. It too names the callee.
    SYMFONY = r"(?:^|\s)(?<name>\S*)\(\)\ at\ (?<path>\S+\.php):(?<line>[0-9]+)$";
    /// `#0      Cart.total (package:shop/cart.dart:3:7)`
    DART = r"
        \#[0-9]+\s+(?:new\ )?(?<name>\S.*?)\ \(
        (?<path>dart:[^\s:]+|\S+\.dart)(?::(?<line>[0-9]+))?(?::[0-9]+)?\)";
    /// `package:shop/cart.dart 3:7  Cart.total`
    DART_TERSE = r"(?<path>\S+\.dart)\ (?<line>[0-9]+):[0-9]+\s+(?<name>\S+)";
    /// `#1  0x4005d4 in total (n=1) at cart.c:3`
    GDB = r"
        \#[0-9]+\s+(?:0x[0-9a-f]+\ in\ )?(?<name>(?:\S|,\ |\ >)+)\ \(.*\)\ at
        \ (?<path>\S+\.\w+):(?<line>[0-9]+)$";
    /// `#1 0x4005d4 in total cart.c:3:7`
    SANITIZER = r"
        \#[0-9]+\s+0x[0-9a-f]+\ in\ (?<name>.+?)
        \ (?<path>\S+\.\w+):(?<line>[0-9]+)(?::[0-9]+)?$";
    /// Either of those without debugging information.
    NATIVE_SYMBOL = r"\#[0-9]+\s+0x[0-9a-f]+\ in\ (?<name>.+?)\ \(";
    /// `./shop(total+0x1a)[0x4005d4]`
    GLIBC_BACKTRACE = r"\((?<name>\w*)\+0x[0-9a-f]+\)\ ?\[0x[0-9a-f]+\]";
    /// ``shop: cart.c:3: int total(int): Assertion `n > 0' failed.``
    GLIBC_ASSERTION = r"
        (?<path>\S+\.\w+):(?<line>[0-9]+):\ (?<name>.+?):\ (?<message>Assertion\ .*)";
    /// `Assertion failed: (n > 0), function total, file cart.c, line 3.`
    BSD_ASSERTION = r"
        (?<message>Assertion\ failed:.*?),\ (?:function\ (?<name>\S+),\ )?
        file\ (?<path>.+),\ line\ (?<line>[0-9]+)";
    /// `(shop 1.0.0) lib/cart.ex:3: Shop.Cart.total/1`. The innermost may have arguments instead.
    ELIXIR = r"
        (?<path>\S+\.(?:exs?|erl|h?eex)):(?<line>[0-9]+):\ (?:anonymous\ fn/[0-9]+\ in\ )?
        (?<name>[^\s(]+)(?:/[0-9]+$|\()";
    /// `cart.lua:3: in function 'total'`
    LUA = r"
        (?<path>\S+\.lua)(?::(?<line>[0-9]+))?:\ in
        \ (?:main\ chunk|function\ <.*>|\w+\ '(?<name>[^']+)')";
    /// `thread 'main' panicked at src/cart.rs:3:7:`. Older versions quote the message first.
    RUST_PANIC = r"
        (?<message>panicked)\ at\ (?<path>[^'\s]\S*\.rs):(?<line>[0-9]+):[0-9]+:?$";
    /// `3: shop::cart::total`, which the place may follow on the next line.
    RUST_FUNCTION = r"
        (?:^|\s)[0-9]+:\s+(?:0x[0-9a-f]+\ -\ )?
        (?<name><.+>::\S+ | [\w\[\]]+::(?:\S|\ as\ |\ for\ |impl\ |,\ )+ | _?rust_begin_unwind)$";
    RUST_PLACE = r"(?:^|\s)at\ (?<path>.+\.rs):(?<line>[0-9]+)(?::[0-9]+)?$";
    /// `example.com/shop.(*Cart).Total(0x1)`, which the place follows on the next line.
    GO_FUNCTION = r"
        created\ by\ (?<creator>\S+) | (?:^|\s)(?<name>\S+)\([^()]*\)$";
    GO_PLACE = r"
        (?:^|\s)(?<path>\S+\.(?:go|s)):(?<line>[0-9]+)(?:\ \+0x[0-9a-f]+.*)?$";
    /// `src/cart.c:3` or `Cart.cs(3,7)` anywhere in a line. The list of extensions keeps out
    /// hosts with ports, such as `example.com:80`.
    PLACE = r"
        (?<path>(?:\b[a-z-]+://[\w.:-]*|\b[a-z]:)?[\w./\\@~+-]*\w\.
          (?:py[ix]?|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|cs|go|rs|rb|erb|rake|php
            |[ch](?:c|h|pp|xx)?|mm?|exs?|erl|dart|lua|swift|zig|sh|bash|pl|pm))
        (?::|\(|\#L)(?<line>[0-9]+)(?:[:,][0-9]+)?\)?";
}

const JVM_MARKERS: &[&str] = &[
    ".java", ".kt", ".scala", ".groovy", ".clj", "Method)", "Source",
];

/// The forms that fit on one line. A form precedes those that would also match its lines.
static ONE_LINE_FORMS: &[FrameForm] = &[
    FrameForm::new(&PYTHON, &["File "], FormKind::InnermostLast),
    FrameForm::new(&PYTEST, &[".py:"], FormKind::InnermostLast),
    FrameForm::new(&PYTEST_LONG, &[".py:"], FormKind::InnermostLast),
    FrameForm::new(&RUBY_REVERSED, &[": from "], FormKind::InnermostLast),
    FrameForm::new(&RUBY, &[":in"], FormKind::Plain),
    FrameForm::new(&JVM, JVM_MARKERS, FormKind::PathFromPackage),
    FrameForm::new(&V8, &["at "], FormKind::Plain),
    FrameForm::new(&DOTNET, &["at "], FormKind::Plain),
    FrameForm::new(&RUST_PANIC, &["panicked"], FormKind::Plain),
    FrameForm::new(&V8_UNNAMED, &["at "], FormKind::Plain),
    FrameForm::new(&FIREFOX, &["@"], FormKind::Plain),
    FrameForm::new(&PHP, &["#"], FormKind::NamesCallee),
    FrameForm::new(&SYMFONY, &[".php:"], FormKind::NamesCallee),
    FrameForm::new(&PHP_ERROR, &[".php "], FormKind::InsideMessage),
    FrameForm::new(&DART, &["dart"], FormKind::Plain),
    FrameForm::new(&DART_TERSE, &[".dart "], FormKind::Plain),
    FrameForm::new(&GDB, &[") at "], FormKind::Plain),
    FrameForm::new(&SANITIZER, &[" 0x"], FormKind::Plain),
    FrameForm::new(&NATIVE_SYMBOL, &[" 0x"], FormKind::Plain),
    FrameForm::new(&GLIBC_BACKTRACE, &["[0x"], FormKind::Plain),
    FrameForm::new(&GLIBC_ASSERTION, &["Assertion"], FormKind::Plain),
    FrameForm::new(&BSD_ASSERTION, &["Assertion"], FormKind::Plain),
    FrameForm::new(&ELIXIR, &[".ex", ".erl", ".eex", ".heex"], FormKind::Plain),
    FrameForm::new(&LUA, &[".lua:"], FormKind::Plain),
    FrameForm::new(&RUST_FUNCTION, &["::", "rust_begin"], FormKind::Plain),
];

struct FrameForm {
    pattern: &'static LazyLock<Regex>,
    /// A frame of this form holds one of these. Compiling every pattern takes tens of
    /// milliseconds, so a pattern is compiled only once a line has its marker.
    markers: &'static [&'static str],
    kind: FormKind,
}

/// How to read what a pattern captures.
enum FormKind {
    Plain,
    /// The trace starts with the outermost frame.
    InnermostLast,
    /// The path is a file's name, whose folders are those of the package.
    PathFromPackage,
    /// The name is that of the function called at the place, so it belongs to the frame before.
    NamesCallee,
    /// The rest of the line, on both sides, is the message.
    InsideMessage,
}

/// A frame, with what else its line tells.
pub(super) struct PrintedFrame {
    pub frame: StackFrame,
    pub order: FrameOrder,
    /// The function that this frame calls, where a language prints that instead of its own.
    pub callee: Option<StackFrame>,
    /// The words on the line that describe the failure.
    pub message: String,
}

pub(super) enum FrameOrder {
    InnermostFirst,
    InnermostLast,
}

/// The frame that Go and Rust print as a function on one line and its place on the next.
pub(super) fn two_line_frame(line: &str, next: &str) -> Option<StackFrame> {
    if next.contains(".rs:")
        && let Some(place) = RUST_PLACE.captures(next)
        && let Some(function) = RUST_FUNCTION.captures(line)
    {
        return Some(captured_place(&place).named(&function["name"]));
    }
    if !next.contains(".go:") && !next.contains(".s:") {
        return None;
    }
    let place = GO_PLACE.captures(next)?;
    let function = GO_FUNCTION.captures(line)?;
    let name = function.name("name").or(function.name("creator"))?;
    let without_import_path = name.as_str().rsplit('/').next()?;
    Some(captured_place(&place).named(without_import_path))
}

pub(super) fn one_line_frame(line: &str) -> Option<PrintedFrame> {
    ONE_LINE_FORMS.iter().find_map(|form| form.read(line))
}

impl FrameForm {
    const fn new(
        pattern: &'static LazyLock<Regex>,
        markers: &'static [&'static str],
        kind: FormKind,
    ) -> Self {
        Self {
            pattern,
            markers,
            kind,
        }
    }

    fn read(&self, line: &str) -> Option<PrintedFrame> {
        if !self.markers.iter().any(|marker| line.contains(marker)) {
            return None;
        }
        let captures = self.pattern.captures(line)?;
        let name = captured(&captures, "name");
        let mut printed = PrintedFrame {
            frame: captured_place(&captures).named(name),
            order: FrameOrder::InnermostFirst,
            callee: None,
            message: captured(&captures, "message").to_owned(),
        };
        match self.kind {
            FormKind::Plain => {}
            FormKind::InnermostLast => printed.order = FrameOrder::InnermostLast,
            FormKind::PathFromPackage => printed.frame.prepend_package(name),
            FormKind::InsideMessage => {
                printed.message = self.pattern.replace(line, "").into_owned()
            }
            FormKind::NamesCallee => {
                printed.frame = captured_place(&captures);
                printed.callee = Some(StackFrame::default().named(name));
            }
        }
        Some(printed)
    }
}

/// Each `path:line` in a line that is no frame.
pub(super) fn mentioned_places(line: &str) -> Vec<StackFrame> {
    if !has_digit(line) {
        return Vec::new();
    }
    let found = PLACE.captures_iter(line);
    let mut places: Vec<StackFrame> = found.map(|place| captured_place(&place)).collect();
    // Each Lua function that passes an error on puts its own place before the message.
    if line.contains(".lua:") {
        places.reverse();
    }
    places
}

pub(super) fn without_places(line: &str) -> Cow<'_, str> {
    if !has_digit(line) {
        return line.into();
    }
    PLACE.replace_all(line, "")
}

fn has_digit(line: &str) -> bool {
    line.bytes().any(|byte| byte.is_ascii_digit())
}

fn captured_place(captures: &Captures) -> StackFrame {
    // A number too large for a line leaves the frame without one.
    let line = captured(captures, "line").parse().ok();
    StackFrame::at(captured(captures, "path"), line)
}

fn captured<'a>(captures: &Captures<'a>, group: &str) -> &'a str {
    captures.name(group).map_or("", |found| found.as_str())
}
