//! Reduces the path and the name that a runtime prints to those in the source code.

use crate::message::pattern::wording_patterns;

/// What compilers call the code that they generate inside a function, such as a closure.
const GENERATED_NAMES: &[&str] = &[
    "MoveNext",
    "invokeSuspend",
    "anonymous",
    "lambda",
    "anonfun",
];

/// Parts of the names of the functions with which a C program prints its own crash, in lower case.
const CRASH_REPORTERS: &[&str] = &["assert", "panic", "stacktrace", "backtrace", "segv"];

wording_patterns! {
    /// `file://`, `https://host`, `webpack:///./` or Dart's `package:name`, before a path.
    ADDRESS_PREFIX = r"
        ^(?: webpack[a-z-]*://[^/]*/(?:\([a-z-]+\)/)? | [a-z][a-z-]+://[^/]*(?:/@fs)?
          | package:[^/]+/ )";
    /// `<Cart as Total>::total` in Rust. The first type owns the function.
    TRAIT_METHOD = r"^<&?(?:mut\ |dyn\ )?([^\ <>]+).*>::([^<>]+)$";
    /// C# puts the name in the source between brackets: `Cart.<TotalAsync>d__3.MoveNext`.
    DOTNET_GENERATED = r"^([^<]*)(?:<>c[^.]*\.)?<+([^<>]+)>[bdg]__";
    /// What Rust's symbols have on Windows for an `impl` block or a closure: `::impl$0`.
    MSVC_GENERATED = r"::(?:impl|closure|async_fn|async_block)\$[0-9]+";
    /// Go's `func1`, a number, or the hash of a Rust symbol.
    NUMBERED_NAME = r"^(?:(?:func|gowrap|deferwrap)?[0-9]+|h[0-9a-f]{16})$";
}

/// One place that a stack trace or an error message names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StackFrame {
    /// As written, with `/` and without the host of an address. For the JVM it is the folders of
    /// the package and the file.
    pub path: Option<String>,
    /// The bare name. A closure has that of the function around it.
    pub function: Option<String>,
    /// The bare name of the class, type or module.
    pub owner: Option<String>,
    pub line: Option<u32>,
}

impl StackFrame {
    pub(super) fn at(printed_path: &str, line: Option<u32>) -> Self {
        Self {
            path: source_path(printed_path),
            line,
            ..Self::default()
        }
    }

    /// Takes the function and its owner from a name such as `shop::Cart<T>::total(int)`.
    pub(super) fn named(mut self, printed_name: &str) -> Self {
        let portable = MSVC_GENERATED.replace_all(printed_name, "");
        let name = qualified_name(without_kotlin_suffix(&portable));
        let mut parts: Vec<&str> = name.split(is_separator).filter(is_source_name).collect();
        // Java calls a constructor `<init>`, and C# calls it `.ctor`. Both have the class's name.
        if printed_name.ends_with("init>") || printed_name.ends_with("ctor") && name.contains("..")
        {
            parts.retain(|part| !matches!(*part, "ctor" | "cctor"));
            parts.extend(parts.last().copied());
        }
        if printed_name.contains(".<anonymous>") && parts == ["Object"] {
            return self;
        }
        self.function = parts.pop().map(str::to_owned);
        self.owner = parts.pop().map(str::to_owned);
        self
    }

    /// Whether this is a frame such as `logStackTrace`, which is innermost whatever the fault.
    pub(super) fn reports_crash(&self) -> bool {
        let is_c =
            self.owner.is_none() && self.path.as_ref().is_none_or(|path| path.ends_with(".c"));
        let name = self.function.as_deref().unwrap_or_default().to_lowercase();
        is_c && CRASH_REPORTERS.iter().any(|part| name.contains(part))
    }

    /// Makes `Cart.java` into `com/shop/Cart.java`, given `com.shop.Cart.total`.
    pub(super) fn prepend_package(&mut self, printed_name: &str) {
        if let Some(file) = &self.path
            && let Some(package) = printed_name.rsplitn(3, '.').nth(2)
        {
            self.path = Some(format!("{}/{file}", package.replace('.', "/")));
        }
    }
}

fn source_path(printed: &str) -> Option<String> {
    // `<stdin>` and `<frozen runpy>` are no files.
    if printed.is_empty() || printed.starts_with('<') {
        return None;
    }
    let path = printed.replace("\\\\", "/").replace('\\', "/");
    let path = path.trim_start_matches(['"', '\'', '`', '(', '[']);
    let path = ADDRESS_PREFIX.replace(path, "").replace("%20", " ");
    let without_query = path.split('?').next()?;
    // Lua cuts a long path anywhere, so the folder after its `...` may be part of a name.
    let whole_folders = match without_query.strip_prefix("...") {
        Some(cut) => cut.split_once('/').map_or(cut, |(_, rest)| rest),
        None => without_query,
    };
    Some(whole_folders.trim_start_matches("./").to_owned())
}

/// Kotlin appends to a function's name after a `$`: `Cart.total$shop` and `Cart.total$default`.
/// Java and Scala put the name of a closure's function there: `Cart.lambda$total$0`.
fn without_kotlin_suffix(printed: &str) -> &str {
    let method_start = printed.rfind('.').map_or(0, |dot| dot + 1);
    match printed[method_start..].split_once('$') {
        None | Some(("" | "lambda" | "access", _)) => printed,
        Some((method, _)) => &printed[..method_start + method.len()],
    }
}

/// The name without its return type, type arguments, parameters and Ruby's `block in`.
fn qualified_name(printed: &str) -> String {
    if let Some(found) = TRAIT_METHOD.captures(printed) {
        return without_brackets(&format!("{}::{}", &found[1], &found[2]));
    }
    if let Some(found) = DOTNET_GENERATED.captures(printed) {
        return format!("{}.{}", &found[1], &found[2]);
    }
    // Go's `(*Cart).Total` is the one form that has a name in parentheses.
    let name = match printed.split_once(".(*") {
        Some((package, method)) => format!("{package}.{}", method.replacen(')', "", 1)),
        None => printed.replace("->", "::"),
    };
    if name.contains(" in <") {
        return String::new(); // Ruby's `block in <main>` is in no function.
    }
    let name = without_brackets(&name);
    let last_word = name.split_whitespace().rfind(|word| *word != "const");
    last_word.unwrap_or_default().to_owned()
}

fn without_brackets(name: &str) -> String {
    let mut outside = String::new();
    let mut depth = 0_usize;
    for character in name.chars() {
        match character {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    outside
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && !matches!(character, '_' | '?' | '!' | '~')
}

fn is_source_name(part: &&str) -> bool {
    part.contains(char::is_alphanumeric)
        && !GENERATED_NAMES.contains(part)
        && !NUMBERED_NAME.is_match(part)
}
