(function_declaration name: (_) @name parameters: (_) @signature) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  parameters: (_) @signature) @method
(source_file
  (var_declaration (var_spec name: (_) @name value: (expression_list (func_literal))) @function))
(source_file
  (var_declaration (var_spec_list (var_spec name: (_) @name
    value: (expression_list (func_literal))) @function)))
(type_alias name: (_) @name) @type
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
