(method_declaration name: (_) @name parameters: (_) @signature) @method
(constructor_declaration name: (_) @name parameters: (_) @signature) @method
(compact_constructor_declaration name: (_) @name) @method
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name body: (_)) @scope
