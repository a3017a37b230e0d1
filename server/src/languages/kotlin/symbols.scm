(function_declaration
  [(user_type) (nullable_type)] @owner . name: (_) @name
  (function_value_parameters) @signature) @function
(function_declaration name: (_) @name (function_value_parameters) @signature) @function
(secondary_constructor "constructor" @name (function_value_parameters) @signature) @method
(anonymous_initializer "init" @name) @method
(property_declaration (variable_declaration (identifier) @name) [(getter) (setter)]) @function
(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class

; A lambda outside every function takes the name of its property, or of its call and first string.
; A pattern whose parents are `_` compiles much faster.
(_
  (variable_declaration (identifier) @name)
  [
    (lambda_literal) @value
    (anonymous_function) @value
    (property_delegate (_ (_ (lambda_literal) @value)))
  ]) @function @callback
(call_expression
  (_ . (_) @callee (value_arguments . (_ (string_literal) @label)))
  . (annotated_lambda (_) @value)) @function @callback
