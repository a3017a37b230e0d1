[
  (if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement)
  (catch_clause)
]
  @decision @nests
[(ternary_expression) (guard) "case" "&&" "||"] @decision
[(switch_expression) (lambda_expression)] @nests
[
  (expression_statement) (local_variable_declaration) (return_statement) (throw_statement)
  (break_statement) (continue_statement) (yield_statement) (assert_statement) (if_statement)
  (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (switch_expression)
  (try_statement) (try_with_resources_statement) (synchronized_statement)
] @statement
