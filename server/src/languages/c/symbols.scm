; Shared with C++.
(function_definition declarator: (_) @declarator) @function
(preproc_function_def name: (_) @name) @macro

; A type that is defined inside a function is part of it.
(type_definition type: (struct_specifier body: (_)) @value
  declarator: (type_identifier) @name) @struct @callback
(type_definition type: (enum_specifier body: (_)) @value
  declarator: (type_identifier) @name) @enum @callback
(struct_specifier name: (_) @qualified_name body: (_)) @struct @callback
(union_specifier name: (_) @qualified_name body: (_)) @struct @callback
(enum_specifier name: (_) @qualified_name body: (_)) @enum @callback
