(method name: (_) @name) @function
(singleton_method object: (_) @signature name: (_) @name) @method
(class name: (_) @declarator) @class
(module name: (_) @declarator) @module
