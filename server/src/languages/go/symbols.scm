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
  value: (expression_list (call_expression
    function: (_) @callee
    arguments: (argument_list . (interpreted_string_literal)? @label (func_literal) @value))))
  @function @callback
  (#eq? @_blank "_"))

; A function takes the name of its variable or its key, also when a call wraps it or runs it.
(var_spec
  name: (_) @name
  value: (expression_list [
    (func_literal) @value
    (call_expression function: (func_literal) @value)
    (call_expression arguments: (argument_list [
      (func_literal) @value
      (call_expression arguments: (argument_list (func_literal) @value))
    ]))
  ])) @function @callback
(keyed_element
  key: (_) @name
  value: (literal_element [
    (func_literal) @value
    (call_expression arguments: (argument_list (func_literal) @value))
  ])) @function @callback

; Structs and maps tell their same-named fields apart: `serveCmd.RunE`.
(var_spec
  name: (_) @name
  value: (expression_list [(composite_literal) (unary_expression) (call_expression)]))
  @scope @callback
(keyed_element
  key: (_) @name
  value: (literal_element [(literal_value) (composite_literal) (unary_expression)]))
  @scope @callback
