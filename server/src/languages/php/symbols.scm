(function_definition name: (_) @name parameters: (_) @signature) @function
(method_declaration name: (_) @name parameters: (_) @signature) @method
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
