; Read after C's query.
(class_specifier name: (_) @qualified_name body: (_)) @class
(namespace_definition name: (_) @name) @scope
