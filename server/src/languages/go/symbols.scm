; Where the fields tell the kind of a node, it is written `(_ …)`, which compiles much faster.
(function_declaration name: (_) @name parameters: (_) @signature) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  parameters: (_) @signature) @method

; A type that is declared inside a function is part of it.
(type_alias name: (_) @name) @type @callback
(type_spec name: (_) @name type: (struct_type)) @struct @callback
(type_spec name: (_) @name type: (interface_type)) @interface @callback
(type_spec name: (_) @name) @type @callback

; `var _ = Describe("orders", func() {…})` has no name but the call.
((var_spec
  name: (_) @_blank
  value: (_ (_
    function: (_) @callee
    arguments: (_ . (interpreted_string_literal)? @label (func_literal) @value))))
  @function @callback
  (#eq? @_blank "_"))

; A function takes the name of its variable or its key, also when a call wraps it or runs it.
(var_spec
  name: (_) @name
  value: (_ [
    (func_literal) @value
    (_ function: (func_literal) @value)
    (_ arguments: (_ [
      (func_literal) @value
      (_ arguments: (_ (func_literal) @value))
    ]))
  ])) @function @callback
(keyed_element
  key: (_) @name
  value: (_ [
    (func_literal) @value
    (_ arguments: (_ (func_literal) @value))
  ])) @function @callback

; Structs and maps tell their same-named fields apart: `serveCmd.RunE`.
(var_spec
  name: (_) @name
  value: (_ [(composite_literal) (unary_expression) (call_expression)]))
  @scope @callback
(keyed_element
  key: (_) @name
  value: (_ [(literal_value) (composite_literal) (unary_expression)]))
  @scope @callback
