[(if_statement) (for_statement)] @decision @nests
[(expression_case) (type_case) (communication_case) "&&" "||"] @decision
[(expression_switch_statement) (type_switch_statement) (select_statement) (func_literal)] @nests
(statement_list) @block
