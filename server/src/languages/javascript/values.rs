//! What an expression is made of: the functions that it passes to calls, and its objects.

use tree_sitter::Node;

/// The parts of an expression that may need a name.
#[derive(Default)]
pub struct ValueParts<'t> {
    /// The anonymous functions, without those that lie in another function or in an object.
    pub functions: Vec<Node<'t>>,
    pub has_object: bool,
}

impl<'t> ValueParts<'t> {
    /// Looks through calls, operators and casts: `await open.use(a).query(wrap(() => 1))` has one
    /// function.
    ///
    /// Folding may cut the items of objects and of arrays outside parentheses, so these must not
    /// decide whether the expression is a function.
    pub fn of(expression: Node<'t>) -> ValueParts<'t> {
        let mut parts = ValueParts::default();
        let mut cursor = expression.walk();
        let mut pending = vec![expression];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "object" => parts.has_object = true,
                "arguments" => {
                    for argument in node.named_children(&mut cursor) {
                        pending.push(argument);
                        parts.add_listed_functions(argument);
                    }
                }
                kind if passes_value_on(kind) => pending.extend(node.named_children(&mut cursor)),
                _ if is_anonymous_function(node) => parts.functions.push(node),
                _ => {}
            }
        }
        parts
    }

    /// Takes the handler of `app.get("/", [auth, () => 1])`.
    fn add_listed_functions(&mut self, argument: Node<'t>) {
        if argument.kind() != "array" {
            return;
        }
        for item in argument.named_children(&mut argument.walk()) {
            if is_anonymous_function(item) {
                self.functions.push(item);
            }
        }
    }
}

fn passes_value_on(kind: &str) -> bool {
    matches!(
        kind,
        "call_expression"
            | "new_expression"
            | "member_expression"
            | "subscript_expression"
            | "parenthesized_expression"
            | "await_expression"
            | "unary_expression"
            | "binary_expression"
            | "ternary_expression"
            | "spread_element"
            | "template_string"
            | "template_substitution"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "type_assertion"
    )
}

pub fn is_anonymous_function(node: Node<'_>) -> bool {
    match node.kind() {
        "arrow_function" => true,
        "function_expression" | "generator_function" => node.child_by_field_name("name").is_none(),
        _ => false,
    }
}
