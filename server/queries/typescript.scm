; Read after javascript.scm.
(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression)] @value) @method
(function_signature name: (_) @name parameters: (_) @signature) @function
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @scope
