; A signature is marked, and its body and annotations come with the `wrappers` around it.
(function_signature name: (_) @name) @function
(getter_signature "get" @signature name: (_) @name) @function
(setter_signature "set" @signature name: (_) @name) @function
(operator_signature "operator" @name operator: _ @name (formal_parameter_list) @signature) @method

; `Invoice()` is `Invoice.Invoice`, and `Invoice.empty()` is `Invoice.empty`.
(constructor_signature name: (identifier) @name . (formal_parameter_list)) @method
(constant_constructor_signature name: (identifier) @name . (formal_parameter_list)) @method
(factory_constructor_signature name: (identifier) @name . (formal_parameter_list)) @method
(redirecting_factory_constructor_signature
  name: (identifier) @name . (formal_parameter_list)) @method

(class_declaration name: (_) @name) @class
(class_declaration (mixin_application_class . (identifier) @name)) @class
(mixin_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(extension_type_declaration
  name: [(identifier) @name (extension_type_name . (identifier) @name)]) @class
(extension_declaration name: (_) @name) @extension
(extension_declaration class: (_) @name) @extension
(type_alias (type_identifier) @name) @type

; A function takes the name of what it is bound to.
(initialized_variable_declaration name: (_) @name value: (function_expression) @value) @function

; Outside functions, so does one that is passed to a call: `final cart = Provider((ref) { … })`.
; An initializer that only holds one further down is named too, but keeps its level of nesting.
([
  (initialized_identifier
    name: (_) @name
    value: [
      (function_expression) @value
      (_ arguments: (arguments [
        (function_expression) @value
        (named_argument (function_expression) @value)
      ]))
    ])
  (static_final_declaration
    name: (_) @name
    value: [
      (function_expression) @value
      (_ arguments: (arguments [
        (function_expression) @value
        (named_argument (function_expression) @value)
      ]))
    ])
] @function)
([
  (initialized_identifier name: (_) @name value: (_) @_value)
  (static_final_declaration name: (_) @name value: (_) @_value)
] @function
  (#match? @_value "^('[^']*'|\"[^\"]*\"|[^'\"])*?[)]\\s*(async\\s*)?([{]|=>)"))
