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

; In a template, a module whose name ends in a tag has no name yet.
(_
  target: (identifier) @_keyword
  (arguments . (_) @qualified_name)
  (#eq? @_keyword "defmodule")
  (#not-match? @qualified_name "%>$")) @module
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

; The block of a library's macro: `get "/orders" do`, `pipeline :browser do`.
(_
  target: (identifier) @callee
  (arguments . [(string) (atom)] @label)
  (do_block)
  (#not-any-of? @callee "attr" "slot" "if" "unless" "case")) @function @callback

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
