; Kept apart from symbols.scm, which TypeScript shares, since its grammar lacks this node.
(field_definition
  property: (_) @name
  value: [(arrow_function) (function_expression)] @value) @method
