//! A named function, method or type in one version of one file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How many hashes a [`Sketch`] holds. Its estimate moves in steps of one in this many.
const SKETCH_HASHES: usize = 32;

/// Lines count from 0 and include their end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    /// The name with those of its containers: `Cart.add`.
    pub qualified_name: String,
    /// The qualified name as the language writes it, where that differs: `Shop::Cart#add`.
    pub native_name: Option<String>,
    pub kind: SymbolKind,
    /// A hash of the parameters and of the trait implemented, which tells overloads apart.
    pub signature: u32,
    /// The first line, decorators and attributes included.
    pub start_line: u32,
    /// The line of the name.
    pub line: u32,
    /// Where the name starts on its line, in bytes.
    pub column: u32,
    pub end_line: u32,
    /// Where the symbol lies in the file.
    pub bytes: Range<u32>,
    /// A hash of the name's line, to find it again in another version without parsing all of it.
    pub declaration: u32,
    pub sketch: Sketch,
    pub is_test: bool,
}

/// Where a symbol's name starts. Unlike the name, this tells overloads in one file apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NamePosition {
    pub line: u32,
    pub column: u32,
}

impl Symbol {
    /// The qualified name that people see.
    pub fn display_name(&self) -> &str {
        self.native_name.as_ref().unwrap_or(&self.qualified_name)
    }

    pub fn name_position(&self) -> NamePosition {
        NamePosition {
            line: self.line,
            column: self.column,
        }
    }

    /// Whether both have the same name, container and signature.
    pub fn same_key(&self, other: &Symbol) -> bool {
        self.signature == other.signature && self.same_name(other)
    }

    /// Whether both have the same name and container, whatever their parameters.
    pub fn same_name(&self, other: &Symbol) -> bool {
        self.qualified_name == other.qualified_name && self.kind.is_like(other.kind)
    }

    pub fn contains_line(&self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }

    pub fn line_count(&self) -> u32 {
        self.end_line.saturating_sub(self.start_line) + 1
    }

    /// Whether a user's `name` means this symbol: bare, or the end of its qualified name in either
    /// spelling.
    pub fn is_called(&self, name: &str) -> bool {
        let end = with_dots(name);
        self.name == name
            || with_dots(&self.qualified_name).ends_with(&end)
            || with_dots(self.display_name()).ends_with(&end)
    }

    /// The part of `text`, the version it was read from, that it spans.
    pub fn source<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        text.get(self.bytes.start as usize..self.bytes.end as usize)
            .unwrap_or_default()
    }
}

/// `Cart::add`, `Cart#add`, `Cart:add` and `Cart.add` all become `.Cart.add`. With the leading
/// dot, `add` is the end of that name and `dd` is not. All quotes become double ones, and the `$`
/// of a PHP property is optional.
fn with_dots(name: &str) -> String {
    let dotted = name.replace("::", ".").replace(['#', ':'], ".");
    format!(".{}", dotted.replace(['\'', '`'], "\"")).replace(".$", ".")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Kind")]
pub enum SymbolKind {
    Function,
    Method,
    Macro,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    Module,
    Type,
    /// An `impl` block or an extension: it names its methods and holds no count.
    Extension,
    /// A namespace: it names its members and holds no count.
    Scope,
}

impl SymbolKind {
    pub fn is_callable(self) -> bool {
        matches!(
            self,
            SymbolKind::Function | SymbolKind::Method | SymbolKind::Macro
        )
    }

    /// Whether fixes are counted for a symbol of this kind, and not only for the symbols in it.
    pub fn holds_fixes(self) -> bool {
        !matches!(self, SymbolKind::Extension | SymbolKind::Scope)
    }

    /// Whether code of one kind can become the other: a function a method, but not a class.
    pub fn is_like(self, other: SymbolKind) -> bool {
        self.is_callable() == other.is_callable() && self.holds_fixes() == other.holds_fixes()
    }
}

/// A min-hash of a symbol's tokens: enough to tell "still the same code" without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sketch(pub [u8; SKETCH_HASHES]);

impl Sketch {
    /// Estimates the share of features in common, from 0 to 1.
    pub fn resemblance(&self, other: &Sketch) -> f32 {
        let Sketch(own_hashes) = self;
        let Sketch(other_hashes) = other;
        let pairs = own_hashes.iter().zip(other_hashes);
        let equal = pairs.filter(|(own, other)| own == other).count();
        equal as f32 / SKETCH_HASHES as f32
    }
}
