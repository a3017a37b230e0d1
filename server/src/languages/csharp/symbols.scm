(method_declaration name: (_) @name parameters: (_) @signature) @method
(constructor_declaration name: (_) @name parameters: (_) @signature) @method
(destructor_declaration "~" @name name: (_) @name) @method
(operator_declaration "operator" @name operator: _ @name parameters: (_) @signature) @method
(conversion_operator_declaration "operator" @name type: (_) @name
  parameters: (_) @signature) @method
(indexer_declaration "this" @name parameters: (_) @signature) @method
(local_function_statement name: (_) @name parameters: (_) @signature) @function
; A property with code in it is a method; `{ get; set; }` is part of its type.
(property_declaration name: (_) @name value: (arrow_expression_clause)) @method
(property_declaration name: (_) @name accessors: (accessor_list (accessor_declaration
  body: (_)))) @method
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(event_declaration name: (_) @name accessors: (_)) @method

; A lambda outside every method takes the name of its field, or of its call and first string.
; A pattern whose parents are `_` compiles much faster.
(_ (variable_declaration (_ name: (_) @name (lambda_expression) @value))) @function @callback
(invocation_expression
  function: (_) @callee
  arguments: (_ . (_ (string_literal) @label) (_ (lambda_expression) @value))) @function @callback
