[
  (if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement)
  (catch_block)
]
  @decision @nests
[
  (switch_entry) (ternary_expression) (conjunction_expression) (disjunction_expression)
  (nil_coalescing_expression)
] @decision
(default_keyword) @default
[(switch_statement) (lambda_literal)] @nests
(statements) @block
