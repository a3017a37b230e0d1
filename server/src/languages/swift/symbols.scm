(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @method
(init_declaration "init" @name) @method
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name) @method
(property_declaration name: (_) @name computed_value: (_)) @function
(property_declaration name: (_) @name (willset_didset_block)) @function
; A closure takes the name of its property, also when it is run at once. A pattern whose parent is
; `_` compiles much faster.
(_ name: (pattern) @name value: (lambda_literal) @value) @function @callback
(_ name: (pattern) @name value: (_ . (lambda_literal) @value (call_suffix))) @function @callback
(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface

; Parameters are direct children of the declaration, with no list around them.
(parameter) @parameter
