[
  (if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
] @decision @nests
[
  (else_if_clause) (case_statement) (match_conditional_expression) (conditional_expression) "&&"
  "||" "and" "or" "??" "??="
] @decision
[(switch_statement) (match_expression) (anonymous_function) (arrow_function)] @nests
[
  (expression_statement) (echo_statement) (unset_statement) (return_statement) (break_statement)
  (continue_statement) (goto_statement) (if_statement) (for_statement) (foreach_statement)
  (while_statement) (do_statement) (switch_statement) (try_statement)
] @statement
