//! What a language's folder says about it.

use std::ops::Range;

use super::found::FindSymbols;
use super::prepared::Prepared;
use super::style::{Statements, Style};

/// One language. Each folder defines it as a constant named `LANGUAGE`.
pub struct Language {
    /// As people write it: `C++`.
    pub name: &'static str,
    /// In lower case and without the dot. The tests give the fixtures the first one.
    pub extensions: &'static [&'static str],
    /// Programs that a `#!` line may name. Such a script is lexed in this style, but not parsed.
    pub interpreters: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,

    /// The texts that, joined, make the tree-sitter query for symbols.
    ///
    /// A pattern marks a symbol's node with its kind: `@function`, `@method`, `@macro`, `@class`,
    /// `@struct`, `@enum`, `@interface`, `@trait`, `@module`, `@type`, `@extension` (which adds
    /// methods to a type declared elsewhere) or `@scope` (which only lends its name to what it
    /// holds). A `@function` that has an owner or lies in a type becomes a method. Where two
    /// patterns mark one node, the first wins. The same pattern marks the symbol's parts:
    ///
    /// - `@name`: its name. Two of them span the text between them, as in `operator +`.
    /// - `@qualified_name`: a name that may hold its owners, as in `M.f` or `A::f`.
    /// - `@declarator`: a C declarator, which holds a qualified name and the parameters.
    /// - `@callee` and `@label`, in place of a name: the call that a function is passed to, and
    ///   the argument that tells it from its like. They give `app.get("/orders")`, or without
    ///   parentheses `initializer "mailer"`. Two `@callee` span the text between them.
    /// - `@callback`, on any node: the symbol is declared only where no function lies around it.
    ///   Inside a function, its code stays part of that function.
    /// - `@owner`: the type that it belongs to without being nested in it.
    /// - `@signature`: what tells overloads apart. In a grammar that has no node for the list of
    ///   parameters, a pattern of its own marks each `@parameter`.
    /// - `@value`: a nested node that is this same symbol, as the function in `f = function`.
    ///   It adds no level of nesting.
    /// - `@clause`: the parameters of one clause of a function, or its name if it has none. The
    ///   clauses that have one name and as many parameters are one symbol.
    ///
    /// Where people write something else than [`Naming::separator`] before a name, its pattern says
    /// so with `(#set! separator "#")`. This changes only the name that is shown.
    ///
    /// In a pattern of its own, `@comment` marks a docstring, and `@test`, `@test.next` and
    /// `@test.parent` mark the node, the item after it or its parent as test code. A capture that
    /// only a predicate needs starts with `_`. Where attributes have no node kind of their own,
    /// `@attribute` marks each node that belongs to the declaration after it.
    pub symbols_query: &'static [&'static str],

    /// The texts that, joined, make the tree-sitter query for complexity. It marks:
    ///
    /// - `@decision`: a node that adds a path through the code.
    /// - `@default`: a node that takes one back, such as the arm that all other cases fall to.
    /// - `@nests`: a node whose contents lie one level deeper.
    /// - `@statement`: a statement, or `@block`: a node whose children are all statements.
    pub complexity_query: &'static [&'static str],

    pub style: Style,
    pub statements: Statements,
    pub nodes: NodeKinds,
    pub naming: Naming,
    pub files: FileNames,
    pub quirks: Quirks,
}

impl Language {
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .any(|own| own.eq_ignore_ascii_case(extension))
    }
}

/// The kinds of a grammar's named nodes that need special care. Only the first two are essential.
pub struct NodeKinds {
    pub comments: &'static [&'static str],
    /// Strings and other literals. Each is one token, in which every space counts.
    pub literals: &'static [&'static str],
    /// The leaves inside literals, whose spaces count even where an error leaves them alone.
    pub literal_parts: &'static [&'static str],
    /// Strings that a formatter may put in other quotes, so that `'a'` equals `"a"`.
    pub requoted_strings: &'static [&'static str],
    /// Runs of such strings that make one, so that `"a" "b"` equals `"ab"`.
    pub joined_strings: &'static [&'static str],
    /// Text in markup, where the words count and the spaces between them do not.
    pub markup_text: &'static [&'static str],
    /// Leaves that are mere layout, such as the `\` that continues a line.
    pub layout: &'static [&'static str],
    /// Nodes whose insides the parser was not shown, so that the lexer must read them.
    pub unparsed: &'static [&'static str],
    /// Nodes whose parentheses a formatter may add or remove.
    pub optional_parentheses: &'static [&'static str],
    /// Nodes whose operator a formatter may also put before the first operand: `| A | B`.
    pub leading_operators: &'static [&'static str],
    /// Where a line break can end a statement, the nodes whose semicolons still mean something.
    pub required_semicolons: &'static [&'static str],
    /// Nodes in which a trailing comma after a single item means something: `(a,)`.
    pub tuples: &'static [&'static str],
    /// Blocks that nothing but their indentation delimits.
    pub indented_blocks: &'static [&'static str],
    /// An `if` that continues a chain when it follows `else`, instead of nesting in it.
    pub chained_ifs: &'static [&'static str],
    /// Parents that belong to the symbol inside them, such as `export` or a template header.
    pub wrappers: &'static [&'static str],
    /// Earlier siblings that belong to the symbol after them, such as attributes.
    pub attributes: &'static [&'static str],
}

impl NodeKinds {
    pub const NONE: NodeKinds = NodeKinds {
        comments: &[],
        literals: &[],
        literal_parts: &[],
        requoted_strings: &[],
        joined_strings: &[],
        markup_text: &[],
        layout: &[],
        unparsed: &[],
        optional_parentheses: &[],
        leading_operators: &[],
        required_semicolons: &[],
        tuples: &[],
        indented_blocks: &[],
        chained_ifs: &[],
        wrappers: &[],
        attributes: &[],
    };

    /// Every kind that is named here, so that a test can look for it in the grammar.
    pub fn all(&self) -> Vec<&'static str> {
        let NodeKinds {
            comments,
            literals,
            literal_parts,
            requoted_strings,
            joined_strings,
            markup_text,
            layout,
            unparsed,
            optional_parentheses,
            leading_operators,
            required_semicolons,
            tuples,
            indented_blocks,
            chained_ifs,
            wrappers,
            attributes,
        } = *self;
        [
            comments,
            literals,
            literal_parts,
            requoted_strings,
            joined_strings,
            markup_text,
            layout,
            unparsed,
            optional_parentheses,
            leading_operators,
            required_semicolons,
            tuples,
            indented_blocks,
            chained_ifs,
            wrappers,
            attributes,
        ]
        .concat()
    }
}

/// How the names of symbols are read and written.
pub struct Naming {
    /// What fixlens writes between an owner and its member: the `.` of `Invoice.total`.
    pub separator: &'static str,
    /// What may stand between the parts of a `@qualified_name`, the longest first.
    pub qualifiers: &'static [&'static str],
    /// Parts of a `@qualified_name` that name no owner, such as `this`.
    pub implicit_owners: &'static [&'static str],
}

impl Naming {
    /// `Invoice.total`
    pub const DOTS: Naming = Naming {
        separator: ".",
        qualifiers: &["::", "."],
        implicit_owners: &[],
    };

    /// `Invoice::total`
    pub const COLONS: Naming = Naming {
        separator: "::",
        ..Naming::DOTS
    };
}

/// What the language's own source files are called when they are not product code.
///
/// A pattern is a file name in lower case, in which one `*` stands for any text. Conventions that
/// all languages share, such as a `tests` folder or a name that ends in `_test`, need no mention.
pub struct FileNames {
    pub tests: &'static [&'static str],
    /// The files that hold tests when their name ends in `Test`, as `InvoiceTest.java` does.
    pub test_classes: &'static [&'static str],
    /// Whether such a class is product code below `src`, where libraries ship their test helpers.
    pub ships_test_classes_in_src: bool,
    /// Whether a package ships all of its source folder, so that `lib/pay/test_case.rb` is product
    /// code when the package's tests lie elsewhere.
    pub ships_source_folder: bool,
    /// Whether a name that starts with `test_` marks a test.
    pub has_test_prefix: bool,
    /// Whether `invoice_spec` and `invoice.spec` are tests, and a `spec` folder holds tests.
    pub calls_tests_specs: bool,
    pub generated: &'static [&'static str],
    /// Scripts that build the project, unless they lie below `src`.
    pub build_scripts: &'static [&'static str],
}

impl FileNames {
    pub const USUAL: FileNames = FileNames {
        tests: &[],
        test_classes: &[],
        ships_test_classes_in_src: false,
        ships_source_folder: false,
        has_test_prefix: true,
        calls_tests_specs: false,
        generated: &[],
        build_scripts: &[],
    };
}

/// Tells from a file's extension and text whether it is in some language.
type Claims = fn(&str, &[u8]) -> bool;

type FindBodies = fn(&[u8], &Style) -> Vec<Range<usize>>;

/// What few languages need.
pub struct Quirks {
    /// Takes over files that have another language's extension.
    pub claims: Option<Claims>,
    /// A file is markup around scripts, which TypeScript's folder describes.
    pub component: Option<ComponentSyntax>,
    /// Hides from the grammar what it cannot read.
    pub prepare: Option<fn(&[u8], &Style) -> Prepared>,
    /// The language has C's `#if` and macros, so that sound code can parse with errors.
    pub has_preprocessor: bool,
    /// A shortcut: if every node that the query for symbols starts at has one of these words as a
    /// child, the rest of the tree need not be searched.
    pub declaration_keywords: &'static [&'static str],
    /// Another shortcut: finds the insides of the function bodies that hold no symbol, which then
    /// need not be parsed. It suits a language whose formatters change nothing but spaces, trailing
    /// commas and optional semicolons.
    pub find_bodies: Option<FindBodies>,
    /// If the query for symbols marks tests: text that the first line of each such test holds.
    pub inline_test_marker: Option<&'static str>,
    /// Finds the symbols that the query cannot describe.
    pub find_symbols: Option<FindSymbols>,
    /// Lets `patterns` read the edits of a fix. Without it, a fix is judged by its message alone.
    pub causes: Option<CauseFiles>,
    pub ast_grep: AstGrepDialect,
}

impl Quirks {
    pub const NONE: Quirks = Quirks {
        claims: None,
        component: None,
        prepare: None,
        has_preprocessor: false,
        declaration_keywords: &[],
        find_bodies: None,
        inline_test_marker: None,
        find_symbols: None,
        causes: None,
        ast_grep: AstGrepDialect::USUAL,
    };
}

/// What it takes to run a user's rule for ast-grep on the language.
pub struct AstGrepDialect {
    /// The names in lower case that a rule may give it, besides its name and its extensions.
    pub aliases: &'static [&'static str],
    /// Stands for the `$` of `$NAME` while a pattern is parsed, so a name must be able to start
    /// with it.
    pub metavariable_letter: char,
    /// The grammar that ast-grep uses, if it is another. Such a language can have no `causes`,
    /// whose rules are matched against the trees of fixlens.
    pub grammar: Option<fn() -> tree_sitter::Language>,
}

impl AstGrepDialect {
    pub const USUAL: AstGrepDialect = AstGrepDialect {
        aliases: &[],
        metavariable_letter: 'µ',
        grammar: None,
    };
}

/// How the markup of a component writes its expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ComponentSyntax {
    /// `{{ total }}` and `:max="total"`
    Vue,
    /// `{total}` and `max={total}`
    Svelte,
}

/// The texts of the two files that `docs/learning.md` describes. They serve all the languages that
/// `causes.toml` lists, and lie in the folder of one of them.
pub struct CauseFiles {
    pub causes_toml: &'static str,
    pub checks_toml: Option<&'static str>,
}
