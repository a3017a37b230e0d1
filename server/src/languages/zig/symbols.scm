; A name may be quoted: `fn @"list all"()`.
(function_declaration name: (_ (_ (string_content) @name))) @function
(function_declaration name: (_) @name) @function

; A type is a value, and takes the name of the constant that holds it. One that a function returns
; has no name, so its functions bear that function's: `List.append`.
(variable_declaration
  "const" . (identifier) @name "=" . [(struct_declaration) (union_declaration)]) @struct
(variable_declaration "const" . (identifier) @name "=" . (opaque_declaration)) @type
(variable_declaration
  "const" . (identifier) @name "=" . [(enum_declaration) (error_set_declaration)]) @enum

; A constant may choose among types, or take a function out of one: `const less = struct { … }.f`.
(variable_declaration
  "const" . (identifier) @name "=" . [
    (field_expression object: (struct_declaration))
    (if_expression (struct_declaration))
    (switch_expression (switch_case (struct_declaration)))
  ]) @scope

(test_declaration) @test
