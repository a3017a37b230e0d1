//! Names the functions that are passed to calls, which the query for symbols leaves anonymous.
//!
//! Outside all functions, such a function takes the name that its expression is bound to, or else
//! that of the call:
//!
//! ```text
//! const Record = make("Record", () => …)      Record
//! list: open.query(() => …)                   list
//! app.get("/orders", () => …)                 app.get("/orders")
//! cli.command("build").action(() => …)        cli.command("build").action
//! ```
//!
//! Inside a function it stays part of that function, so that `rows.map(…)` splits no count. Only
//! routes and procedures are named there too.

use tree_sitter::Node;

use super::bindings::ScriptBinding;
use super::calls::ScriptCall;
use super::values::{ValueParts, is_anonymous_function};
use crate::languages::found::{FoundName, FoundSymbol};
use crate::model::SymbolKind;

/// Visits the nodes in the order of the text, without recursion, since trees can be deep.
pub fn find<'t>(root: Node<'t>, text: &[u8]) -> Vec<FoundSymbol<'t>> {
    let mut finder = CallbackFinder {
        text,
        ancestors: Vec::new(),
        function_end: 0,
        found: Vec::new(),
    };
    let mut cursor = root.walk();
    loop {
        let node = cursor.node();
        if cursor.goto_first_child() {
            finder.visit(node);
            finder.ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return finder.found;
            }
            finder.ancestors.pop();
        }
    }
}

struct CallbackFinder<'t, 'a> {
    text: &'a [u8],
    /// The nodes around the current one, the innermost last.
    ancestors: Vec<Node<'t>>,
    /// Where the latest named function ends. A node that starts before that lies in it.
    function_end: usize,
    found: Vec<FoundSymbol<'t>>,
}

impl<'t> CallbackFinder<'t, '_> {
    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            // A call is named at its arguments, so that those of a chain come in order.
            "arguments" => self.visit_arguments(node),
            "function_expression" | "generator_function" if is_anonymous_function(node) => {}
            // What a decorator is given, as in `@OneToMany(() => Photo)`, is part of what it marks.
            "function_expression"
            | "generator_function"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "decorator" => self.enter_function(node),
            kind => {
                if let Some(binding) = ScriptBinding::of(node, kind) {
                    self.visit_binding(&binding);
                }
            }
        }
    }

    fn enter_function(&mut self, node: Node<'_>) {
        self.function_end = self.function_end.max(node.end_byte());
    }

    fn is_in_function(&self, node: Node<'_>) -> bool {
        node.start_byte() < self.function_end
    }

    fn visit_binding(&mut self, binding: &ScriptBinding<'t>) {
        let is_in_function = self.is_in_function(binding.node);
        if is_in_function && !binding.is_procedure(self.text) {
            return;
        }
        let parts = ValueParts::of(binding.value);
        let kind = if !parts.functions.is_empty() {
            self.enter_function(binding.node);
            binding.function_kind
        } else if parts.has_object && !is_in_function && binding.names_objects(self.text) {
            SymbolKind::Scope
        } else {
            return;
        };
        self.found.push(FoundSymbol {
            kind,
            node: binding.node,
            start: None,
            name: binding.name(self.text),
            values: parts.functions,
        });
    }

    fn visit_arguments(&mut self, arguments: Node<'t>) {
        let [.., holder, call] = self.ancestors[..] else {
            return;
        };
        let Some(call) = ScriptCall::of(call, self.text) else {
            return;
        };
        let is_in_function = self.is_in_function(arguments);
        if is_in_function && (!call.is_route() || self.is_named_by_binding(&call, holder)) {
            return;
        }
        let parts = ValueParts::of(arguments);
        if !parts.functions.is_empty() && !call.wraps_module() {
            if let Some(symbol) = self.function_named_by(&call, parts.functions) {
                self.enter_function(arguments);
                self.found.push(symbol);
            }
        } else if parts.has_object
            && !is_in_function
            && holder.kind() == "expression_statement"
            && call.first_string().is_some()
            && let Some(callee) = call.plain_callee()
        {
            // `Vue.component("cart", { data() {…} })` tells this `data` from the next one's.
            self.found.push(FoundSymbol {
                kind: SymbolKind::Scope,
                node: call.node,
                start: None,
                name: FoundName::Composed {
                    name: call.labelled(&callee),
                    place: call.node.byte_range(),
                },
                values: Vec::new(),
            });
        }
    }

    /// Whether the call is all of a function that has just been named: `const a = app.get(…)`.
    fn is_named_by_binding(&self, call: &ScriptCall<'t, '_>, holder: Node<'t>) -> bool {
        self.found.last().is_some_and(|last| last.node == holder) && call.plain_callee().is_some()
    }

    /// `None` if the callee has no name, as in `(function (factory) {…})(function () {…})`.
    fn function_named_by(
        &self,
        call: &ScriptCall<'t, '_>,
        functions: Vec<Node<'t>>,
    ) -> Option<FoundSymbol<'t>> {
        let mut place = call.node.byte_range();
        let mut start = None;
        let callee = match call.plain_callee() {
            Some(callee) => callee,
            None => {
                let owner = chain_owner(call);
                // Each function of `app.get(…).post(…)` has only its own call. Where the calls
                // before it only prepare it, as a command's options do, it has them too.
                if (owner.is_none() || self.has_function_since(place.start))
                    && let Some(method) = call.method()
                {
                    place = method.byte_range();
                    start = Some(place.start);
                }
                self.chained_callee(call, owner)?
            }
        };
        Some(FoundSymbol {
            kind: SymbolKind::Function,
            node: call.node,
            start,
            name: FoundName::Composed {
                name: call.labelled(&callee),
                place,
            },
            values: functions,
        })
    }

    /// Whether the latest symbol lies after the offset, and not around it.
    fn has_function_since(&self, offset: usize) -> bool {
        self.found
            .last()
            .is_some_and(|last| last.node.start_byte() >= offset)
    }

    fn chained_callee(&self, call: &ScriptCall<'_, '_>, owner: Option<String>) -> Option<String> {
        let Some(method) = call.method() else {
            return owner;
        };
        let method = String::from_utf8_lossy(&self.text[method.byte_range()]);
        match owner {
            Some(owner) => Some(format!("{owner}.{method}")),
            None => Some(method.into_owned()),
        }
    }
}

/// What the calls of a chain have in common: `app` in `app.get("/a", f).post("/b", g)`, and
/// `router.route("/a")` in `router.route("/a").get(f).post(g)`. That of `const app = new Hono()…`
/// is the binding around them, so they need none.
fn chain_owner(call: &ScriptCall<'_, '_>) -> Option<String> {
    let first = call.first_of_chain()?;
    if first.node.kind() == "new_expression" && call.is_route() {
        return None;
    }
    let arguments = first.node.child_by_field_name("arguments");
    let has_function = arguments.is_some_and(|list| !ValueParts::of(list).functions.is_empty());
    if has_function && let Some(receiver) = first.receiver() {
        return Some(receiver);
    }
    let callee = first.plain_callee()?;
    Some(format!("{callee}({})", first.label().unwrap_or_default()))
}
