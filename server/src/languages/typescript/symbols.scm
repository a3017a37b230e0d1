; Read after JavaScript's query.
(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression)] @value) @method
(function_signature name: (_) @name parameters: (_) @signature) @function
(abstract_method_signature name: (_) @name parameters: (_) @signature) @method
(variable_declarator
  name: (identifier) @name
  value: [
    (satisfies_expression (parenthesized_expression
      [(arrow_function) (function_expression)] @value))
    (as_expression (parenthesized_expression [(arrow_function) (function_expression)] @value))
  ]) @function
(variable_declarator name: (identifier) @name value:
  [(satisfies_expression (object)) (as_expression (object))]) @scope
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @scope
