[(if_statement) (for_statement) (while_statement) (repeat_statement)] @decision @nests
[(elseif_statement) "and" "or"] @decision
(function_definition) @nests

; With `@block`, each `;` would count as a statement of its own.
(block [
  (assignment_statement) (break_statement) (do_statement) (for_statement) (function_call)
  (function_declaration) (goto_statement) (if_statement) (repeat_statement) (return_statement)
  (variable_declaration) (while_statement)
] @statement)
