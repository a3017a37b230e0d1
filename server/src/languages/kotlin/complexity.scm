[
  (if_expression) (for_statement) (while_statement) (do_while_statement) (catch_block)
] @decision @nests
[(when_entry) "&&" "||" "?:"] @decision
(when_entry "else" @default)
[(when_expression) (lambda_literal) (anonymous_function)] @nests
[(block) (lambda_literal)] @block
