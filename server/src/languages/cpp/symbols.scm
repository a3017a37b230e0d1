; Read before C's query. A struct with methods is a symbol even inside a function.
(struct_specifier
  name: (_) @qualified_name
  body: (field_declaration_list (function_definition))) @struct
(class_specifier name: (_) @qualified_name body: (_)) @class
(namespace_definition name: (_) @name) @scope
