(method_declaration name: (_) @name parameters: (_) @signature) @method
(constructor_declaration name: (_) @name parameters: (_) @signature) @method
(compact_constructor_declaration name: (_) @name) @method
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name body: (_)) @scope

; A lambda takes the name of the field that holds it, also when a call wraps it.
(_
  declarator: (variable_declarator
    name: (_) @name
    value: [
      (lambda_expression) @value
      (_ arguments: (argument_list (lambda_expression) @value))
    ])) @method @callback
