; Read after c.scm.
(class_specifier name: (_) @declarator body: (_)) @class
(namespace_definition name: (_) @name) @scope
