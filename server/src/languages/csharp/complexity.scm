[
  (if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
] @decision @nests
[(conditional_expression) (switch_expression_arm) "case" "when" "&&" "||" "??" "??="] @decision
(switch_expression_arm . (discard) @default)
[(switch_statement) (switch_expression) (lambda_expression) (anonymous_method_expression)] @nests
[
  (expression_statement) (local_declaration_statement) (return_statement) (throw_statement)
  (break_statement) (continue_statement) (goto_statement) (yield_statement) (if_statement)
  (for_statement) (foreach_statement) (while_statement) (do_statement) (switch_statement)
  (try_statement) (using_statement) (lock_statement) (arrow_expression_clause)
] @statement
