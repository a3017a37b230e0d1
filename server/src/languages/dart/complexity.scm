[(if_statement) (for_statement) (while_statement) (do_statement)] @decision @nests
[
  (if_element) (for_element) (conditional_expression) (switch_statement_case)
  (switch_expression_case) "&&" "||" "??" "??=" "when"
] @decision
; Each block after that of `try` handles an error, with `on`, with `catch` or with both.
(try_statement (block) @decision)
(try_statement body: (_) @default)
(switch_expression) @default @nests
[(switch_statement) (function_expression)] @nests

[
  (expression_statement) (local_variable_declaration) (return_statement) (rethrow_statement)
  (break_statement) (continue_statement) (yield_statement) (yield_each_statement)
  (assert_statement) (if_statement) (for_statement) (while_statement) (do_statement)
  (switch_statement) (try_statement)
] @statement
(function_body "=>" @statement)
