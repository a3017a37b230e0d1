[(if_statement) (for_statement) (c_style_for_statement) (while_statement)] @decision @nests
[(elif_clause) (case_item) (ternary_expression) "&&" "||"] @decision
((case_item . (_) @default) (#eq? @default "*"))
(case_statement) @nests
[
  (command) (declaration_command) (unset_command) (variable_assignment) (if_statement)
  (for_statement) (c_style_for_statement) (while_statement) (case_statement)
] @statement
