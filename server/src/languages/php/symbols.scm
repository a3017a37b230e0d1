(function_definition name: (_) @name parameters: (_) @signature) @function
(method_declaration name: (_) @name parameters: (_) @signature) @method
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum

; A property with hooks is a method, and one without is part of its class.
(property_declaration (property_element name: (_) @name) (property_hook_list) @value) @method
(property_promotion_parameter name: (_) @name (property_hook_list) @value) @method
