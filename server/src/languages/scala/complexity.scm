[(if_expression) (while_expression) (do_while_expression) (for_expression)] @decision @nests
[(case_clause) (guard) (catch_clause)] @decision
; One of the cases is always taken.
[(case_block) (indented_cases)] @default @nests
(infix_expression operator: (_) @decision (#any-of? @decision "&&" "||"))
(lambda_expression) @nests

[(block) (indented_block) (enumerators)] @block
(case_clause body: (_) @statement)
(function_definition body: [
  (call_expression) (field_expression) (infix_expression) (if_expression) (match_expression)
  (for_expression) (try_expression) (while_expression)
] @statement)
