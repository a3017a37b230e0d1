//! Finds the name and the parameters in a C declarator such as `*(*handler(int))[2]`.

use std::ops::Range;

use tree_sitter::Node;

pub struct Declarator {
    /// The name, which in C++ may hold its owners: `A<T>::f`.
    pub name: Range<usize>,
    /// The list of parameters, with the qualifiers after it: `(int) const`.
    pub signature: Option<Range<usize>>,
}

impl Declarator {
    /// Descends through the pointers, arrays and parentheses around the name. Of several lists of
    /// parameters the innermost is the function's own; the others belong to what it returns.
    pub fn read(mut node: Node<'_>) -> Declarator {
        let mut signature = None;
        while node.kind().ends_with("_declarator") {
            if let Some(parameters) = node.child_by_field_name("parameters") {
                signature = Some(parameters.start_byte()..node.end_byte());
            }
            let inner = node.child_by_field_name("declarator");
            match inner.or_else(|| node.named_child(0)) {
                Some(inner) => node = inner,
                None => break,
            }
        }
        Declarator {
            name: node.byte_range(),
            signature,
        }
    }
}
