[(if) (unless) (while) (until) (for) (rescue)] @decision @nests
[
  (elsif) (when) (in_clause) (conditional) (if_modifier) (unless_modifier) (while_modifier)
  (until_modifier) (rescue_modifier) (if_guard) (unless_guard) "&&" "||" "and" "or" "&&=" "||="
] @decision
[(case) (case_match) (block) (do_block)] @nests
[(body_statement) (block_body) (then) (else) (do) (begin) (ensure)] @block
