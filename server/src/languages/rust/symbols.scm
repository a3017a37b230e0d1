(function_item name: (_) @name parameters: (_) @signature) @function
(function_signature_item name: (_) @name parameters: (_) @signature) @function
(macro_definition name: (_) @name) @macro
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(impl_item trait: (_)? @signature type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @scope

((attribute_item) @test.next
  (#match? @test.next
    "^#.(cfg.(all.([^()]*, *)?)?test[,)]|([a-z_]+::)*(test|bench|rstest|test_case)[\\](])"))
((inner_attribute_item) @test.parent (#eq? @test.parent "#![cfg(test)]"))
