; Read after JavaScript's query.
(class_body (_ name: (_) @name value: [(arrow_function) (function_expression)] @value) @method)
(function_signature name: (_) @name parameters: (_) @signature) @function
(abstract_method_signature name: (_) @name parameters: (_) @signature) @method
(variable_declarator
  name: (identifier) @name
  value: (_ (_ "(" [(arrow_function) (function_expression)] @value) ["as" "satisfies"])) @function
(variable_declarator name: (identifier) @name value: (_ (object) ["as" "satisfies"])) @scope
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @scope
