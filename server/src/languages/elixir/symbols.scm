; Declarations are calls: `def total(a) when a > 0` calls `def` with the head of one clause.
(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name @clause
    (call target: (_) @name (arguments) @clause)
    (binary_operator
      left: [(identifier) @name @clause (call target: (_) @name (arguments) @clause)]
      operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defn" "defnp")) @function
(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name @clause
    (call target: (_) @name (arguments) @clause)
    (binary_operator
      left: [(identifier) @name @clause (call target: (_) @name (arguments) @clause)]
      operator: "when")
  ])
  (#any-of? @_keyword "defmacro" "defmacrop" "defguard" "defguardp")) @macro

; Operators: `def left <~> right`.
(call
  target: (identifier) @_keyword
  (arguments . [
    (binary_operator operator: _ @name) @clause
    (unary_operator operator: _ @name) @clause
    (binary_operator left: (binary_operator operator: _ @name) @clause operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop")
  (#not-eq? @name "when")) @function

(call
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defmodule")) @module
(call
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defprotocol")) @interface

; `defimpl Size, for: Map` makes the module `Size.Map`. Of several types, the first names it.
(call
  target: (identifier) @_keyword
  (arguments
    . (_) @owner
    (keywords (pair value: [(alias) @qualified_name (list . (alias) @qualified_name)])))
  (#eq? @_keyword "defimpl")) @module
(call
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defimpl")) @module

(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_name)
  (#any-of? @_name "doc" "moduledoc" "typedoc" "shortdoc")) @comment @attribute

; These describe the function below them. Other attributes are constants of the module.
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_name)
  (#any-of? @_name "spec" "impl" "deprecated" "decorate")) @attribute
; So do the parameters of a Phoenix component.
(call target: (identifier) @_name (arguments . (atom)) (#any-of? @_name "attr" "slot")) @attribute
