; The methods of `class << self` are those of the class, as with `def self.open`.
(singleton_class value: (_) @signature body: (_ (method name: (_) @name) @method))
((method name: (_) @name) @function (#set! separator "#"))
(singleton_method object: (_) @signature name: (_) @name) @method
((class name: (_) @qualified_name) @class (#set! separator "::"))
((module name: (_) @qualified_name) @module (#set! separator "::"))
