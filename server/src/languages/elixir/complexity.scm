(call target: (identifier) @_keyword (#any-of? @_keyword "if" "unless" "for")) @decision @nests
(binary_operator operator: ["&&" "||" "and" "or"] @decision)

; One of several clauses is always taken. Those of `rescue` and `catch` are all further paths.
(stab_clause) @decision
(call target: (identifier) @_keyword (#any-of? @_keyword "case" "cond" "receive")) @default @nests
(anonymous_function) @default @nests
(else_block . (stab_clause) @default)

; Each `<-` of a `with` can leave it.
(call
  target: (identifier) @_keyword
  (arguments (binary_operator operator: "<-" @decision))
  (#eq? @_keyword "with"))
(call target: (identifier) @_keyword (#eq? @_keyword "with")) @nests

; Guards. That of a `@spec` only names types.
(binary_operator operator: "when" @decision right: [(binary_operator) (unary_operator) (call)])

[(do_block) (else_block) (after_block) (body)] @block
(pair key: (keyword) @_key @statement (#match? @_key "^(do|else):"))
