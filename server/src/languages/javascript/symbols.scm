; Shared with TypeScript. Where the children tell the kind of a node, it is written `(_ …)`, which
; compiles much faster.
(function_declaration name: (_) @name parameters: (_) @signature) @function
(generator_function_declaration name: (_) @name parameters: (_) @signature) @function
(method_definition name: (_) @name parameters: (_) @signature) @method
(class_declaration name: (_) @name) @class

; A function or class takes the name of what it is bound to, before its own.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator name: (identifier) @name value: (class) @value) @class
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(assignment_expression
  left: [(identifier) (member_expression)] @qualified_name
  right: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator
  name: (identifier) @name
  value: (_
    function: (_) @_wrapper
    arguments: (arguments . [(arrow_function) (function_expression)] @value))
  (#match? @_wrapper
    "^(React.|_.)?(memo|memoize|forwardRef|useCallback|observer|debounce|throttle|once)$"))
  @function
(function_expression name: (_) @name) @function
(export_statement "default" @name value: [(arrow_function) (function_expression)] @value) @function
(export_statement "default" @name value: (class) @value) @class

; Objects tell their same-named methods apart.
(variable_declarator name: (identifier) @name value: (object)) @scope
(pair key: (property_identifier) @name value: (object)) @scope

(if_statement condition: (_) @_condition (#eq? @_condition "(import.meta.vitest)")) @test
