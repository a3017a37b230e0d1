(function_item name: (_) @name parameters: (_) @signature) @function
(function_signature_item name: (_) @name parameters: (_) @signature) @function
(trait_item name: (_) @name) @trait
(impl_item trait: (_)? @signature type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @scope

; A macro or a type that is defined inside a function is part of it.
(macro_definition name: (_) @name) @macro @callback
(struct_item name: (_) @name) @struct @callback
(union_item name: (_) @name) @struct @callback
(enum_item name: (_) @name) @enum @callback
(type_item name: (_) @name) @type @callback

((attribute_item) @test.next
  (#match? @test.next
    "^#.(cfg.(all.([^()]*, *)?)?test[,)]|([a-z_]+::)*(test|bench|rstest|test_case)[\\](])"))
((inner_attribute_item) @test.parent (#eq? @test.parent "#![cfg(test)]"))
