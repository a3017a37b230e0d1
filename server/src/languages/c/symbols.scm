; Shared with C++.
(function_definition declarator: (_) @declarator) @function
(preproc_function_def name: (_) @name) @macro
(type_definition type: (struct_specifier body: (_)) @value
  declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier body: (_)) @value declarator: (type_identifier) @name) @enum
(struct_specifier name: (_) @qualified_name body: (_)) @struct
(union_specifier name: (_) @qualified_name body: (_)) @struct
(enum_specifier name: (_) @qualified_name body: (_)) @enum
