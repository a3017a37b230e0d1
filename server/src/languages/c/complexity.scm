; Shared with C++.
[(if_statement) (for_statement) (while_statement) (do_statement)] @decision @nests
[(conditional_expression) "case"] @decision
(binary_expression operator: ["&&" "||"] @decision)
(switch_statement) @nests
[
  (expression_statement) (declaration) (return_statement) (break_statement) (continue_statement)
  (goto_statement) (if_statement) (for_statement) (while_statement) (do_statement)
  (switch_statement)
] @statement
