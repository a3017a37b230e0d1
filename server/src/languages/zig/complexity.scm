[
  (if_statement) (if_expression) (for_statement) (for_expression) (while_statement)
  (while_expression)
] @decision @nests
[(switch_case) (try_expression) "catch" "orelse" "and" "or"] @decision
(switch_expression) @default @nests
(block) @block
