[(if_expression) (while_expression) (for_expression)] @decision @nests
[(match_arm) (try_expression)] @decision
(match_expression) @default @nests
[(loop_expression) (closure_expression)] @nests
(binary_expression operator: ["&&" "||"] @decision)
(let_chain "&&" @decision)
(let_declaration "else" @decision)
(match_pattern "if" @decision)
(block) @block
