((function_declaration name: (method_index_expression) @qualified_name) @function
  (#set! separator ":"))
(function_declaration name: (_) @qualified_name) @function

; A function takes the name of what it is bound to. A query cannot pair the names of `a, b = …`
; with their values, so only the first of each is read.
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @qualified_name)
  (expression_list . value: (function_definition) @value)) @function
(field name: [(identifier) (string)] @name value: (function_definition) @value) @method

; `handlers["open"]` is `handlers.open`, while a computed key stays as it is written.
(assignment_statement
  (variable_list . name: (bracket_index_expression table: (_) @owner field: (string) @name))
  (expression_list . value: (function_definition) @value)) @function
(assignment_statement
  (variable_list . name: (bracket_index_expression) @name)
  (expression_list . value: (function_definition) @value)) @function

; The result of `async.create(function … end)` is a function, and that of `pcall(function … end)`
; is not. Only the callee's name tells them apart. One more call may lie in between, as in
; `throttle(async.void(function … end))`.
([
  (assignment_statement
    (variable_list . name: [(identifier) (dot_index_expression)] @qualified_name)
    (expression_list . value: (function_call
      name: (_) @_wrapper
      arguments: (arguments [
        (function_definition) @value
        (function_call arguments: (arguments (function_definition) @value))
      ]))))
  (field
    name: (identifier) @name
    value: (function_call
      name: (_) @_wrapper
      arguments: (arguments [
        (function_definition) @value
        (function_call arguments: (arguments (function_definition) @value))
      ])))
] @function
  (#match? @_wrapper
    "(^|[._])(a?sync|a?wrap|void|once|async[.]create|(debounce|throttle|memoi[sz]e|repeatable)\\w*)$"))

; What a module exports is taken for a function whatever the callee, if a function is the last
; argument: `M.preview = noautocmd(function … end)`.
(chunk
  (assignment_statement
    (variable_list . name: (dot_index_expression) @qualified_name)
    (expression_list . value: (function_call
      arguments: (arguments (function_definition) @value .)))) @function)

; `vim.api.nvim_create_user_command("Blame", function … end)`
(function_call
  name: (_) @callee
  arguments: (arguments . (string) @label (function_definition) @value)) @function @callback

; A module that is one function has no name in its own file.
(chunk
  (return_statement "return" @name (expression_list . (function_definition) @value)) @function)

; Tables tell their same-named fields apart.
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @qualified_name)
  (expression_list . value: (table_constructor))) @scope
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @qualified_name)
  (expression_list . value: (function_call name: (identifier) @_callee))
  (#eq? @_callee "setmetatable")) @scope
(field name: [(identifier) (string)] @name value: (table_constructor)) @scope
