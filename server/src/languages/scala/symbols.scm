(instance_expression (_ (_ "def" name: (_) @name) @method))
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
; A function may have several lists of parameters.
(parameters) @parameter

(class_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(package_object name: (_) @name) @module
; The keyword tells a companion from its class.
(object_definition "object" @signature name: (_) @name) @class
(extension_definition parameters: (parameters . (parameter type: (_) @name))) @extension

; An instance without a name is known by its type: `Ordering[Invoice]`.
(_ "given" name: (_) @name body: (_)) @function
(_ "given" return_type: (_) @name body: (_)) @function

; A function takes the name of what it is bound to.
(_
  "val"
  pattern: (identifier) @name
  value: [
    [(lambda_expression) (case_block)] @value
    (indented_block . [(lambda_expression) (case_block)] @value .)
    (block . (lambda_expression) @value .)
  ]) @function

; So does the code that computes a member, as in `val routes = HttpRoutes.of { … }` and
; `val codec = new Codec { … }`. A plain constant belongs to its class.
([
  (template_body (_ "val" pattern: (identifier) @name value: (_) @_value) @function)
  (with_template_body (_ "val" pattern: (identifier) @name value: (_) @_value) @function)
  (compilation_unit (_ "val" pattern: (identifier) @name value: (_) @_value) @function)
]
  (#match? @_value "^(\"[^\"]*\"|[^\"])*?([{]|=>|<-|:\\r?\\n|\\b(if|match|try|val|def)\\s)"))

; A block that is passed to a call outside all functions: `get("/orders") { … }`.
(_
  function: (_ function: (_) @callee arguments: (_ . (string) @label))
  arguments: [(block) (case_block) (colon_argument)]) @function @callback
