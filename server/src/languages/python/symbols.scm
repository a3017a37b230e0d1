(function_definition name: (_) @name parameters: (_) @signature) @function
(module (expression_statement (assignment left: (identifier) @name right: (lambda))) @function)
(class_definition name: (_) @name) @class

; A string that is a statement of its own is a docstring.
(expression_statement . [(string) (concatenated_string)] .) @comment
