[(if_statement) (for_statement) (while_statement) (except_clause)] @decision @nests
[
  (elif_clause) (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)
  (case_clause)
] @decision
(case_clause (case_pattern "_") @default)
[(match_statement) (lambda)] @nests
(block) @block
