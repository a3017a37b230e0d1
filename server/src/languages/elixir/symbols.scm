; Declarations are calls: `def total(a) when a > 0` calls `def` with the head of one clause.
; Calls are matched as `(_ target: …)`, which compiles in less than half the time of `(call …)`.
(_
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name @clause
    (_ target: (_) @name (arguments) @clause)
    (_
      left: [(identifier) @name @clause (_ target: (_) @name (arguments) @clause)]
      operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defn" "defnp")) @function
(_
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name @clause
    (_ target: (_) @name (arguments) @clause)
    (_
      left: [(identifier) @name @clause (_ target: (_) @name (arguments) @clause)]
      operator: "when")
  ])
  (#any-of? @_keyword "defmacro" "defmacrop" "defguard" "defguardp")) @macro

; Operators: `def left <~> right`.
(_
  target: (identifier) @_keyword
  (arguments . [
    (_ operator: _ @name) @clause
    (_ left: (_ operator: _ @name) @clause operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop")
  (#not-eq? @name "when")) @function

(_
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defmodule")) @module
(_
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defprotocol")) @interface

; `defimpl Size, for: Map` makes the module `Size.Map`. Of several types, the first names it.
(_
  target: (identifier) @_keyword
  (arguments
    . (_) @owner
    (keywords (pair value: [(alias) @qualified_name (list . (alias) @qualified_name)])))
  (#eq? @_keyword "defimpl")) @module
(_
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defimpl")) @module

(_
  operator: "@"
  operand: (_ target: (identifier) @_name)
  (#any-of? @_name "doc" "moduledoc" "typedoc" "shortdoc")) @comment @attribute

; These describe the function below them. Other attributes are constants of the module.
(_
  operator: "@"
  operand: (_ target: (identifier) @_name)
  (#any-of? @_name "spec" "impl" "deprecated" "decorate")) @attribute
; So do the parameters of a Phoenix component.
(_ target: (identifier) @_name (arguments . (atom)) (#any-of? @_name "attr" "slot")) @attribute
