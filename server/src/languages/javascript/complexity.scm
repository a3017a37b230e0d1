; Shared with TypeScript.
[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (catch_clause)]
  @decision @nests
[(ternary_expression) (switch_case) "&&" "||" "??" "&&=" "||=" "??="] @decision
[(switch_statement) (arrow_function) (function_expression)] @nests
[
  (expression_statement) (lexical_declaration) (variable_declaration) (return_statement)
  (throw_statement) (break_statement) (continue_statement) (if_statement) (for_statement)
  (for_in_statement) (while_statement) (do_statement) (switch_statement) (try_statement)
] @statement
