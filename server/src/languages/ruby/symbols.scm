(method name: (_) @name) @function
(singleton_method object: (_) @signature name: (_) @name) @method
(class name: (_) @qualified_name) @class
(module name: (_) @qualified_name) @module
