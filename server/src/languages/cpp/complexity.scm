; Read after C's query.
[(for_range_loop) (catch_clause)] @decision @nests
["and" "or"] @decision
(lambda_expression) @nests
[
  (for_range_loop) (try_statement) (throw_statement) (co_return_statement) (co_yield_statement)
] @statement
