# Lists the methods, classes and modules of Ruby files by Ripper, in the format that score.py
# describes.
#
# Outside every method, a constant that holds a lambda is a function. So is a call without a
# receiver that is given a block or a lambda, unless a `def` lies in it.

require "digest"
require "ripper"

class Definitions
  def initialize(path)
    @path = path
  end

  # Prints the definitions in `node`, and returns it without them and without positions.
  def visit(node, owner: "", in_function: false)
    return node unless node.is_a?(Array)
    return node.first(2) if token?(node)
    return nil if node == [:void_stmt]

    name = declared_name(node) || (callback_name(node) unless in_function)
    owner += ".self" if %i[defs sclass].include?(node.first)
    owner += ".#{name}" if name
    in_function = !%i[class module].include?(node.first) if name
    own = node.filter_map { |child| visit(child, owner:, in_function:) }
    return own unless name

    puts [@path, owner, name, Digest::SHA1.hexdigest(own.inspect)].join("\t")
    nil
  end

  private

  def token?(node) = node.first.is_a?(Symbol) && node.first.start_with?("@")

  def declared_name(node)
    case node
    in [:def, [_, name, _], *] then name
    in [:defs, _, _, [_, name, _], *] then name
    in [:class | :module, [*, [:@const, name, _]], *] then name
    else nil
    end
  end

  def callback_name(node)
    case node
    in [:assign, [:var_field, [:@const, name, _]], value] then name if lambda?(value)
    in [:method_add_block, call, block] then call_name(call) unless holds_definition?(block)
    in [:command, _, [:args_add_block, [*, [:lambda, *], *], _]] then call_name(node)
    else nil
    end
  end

  def lambda?(node)
    node in [:lambda, *] | [:method_add_block, [_, [:fcall, [_, "lambda" | "proc", _]], _], _]
  end

  def holds_definition?(node) = node.flatten.intersect?(%i[def defs class module])

  def call_name(call)
    case call
    in [:command, [_, name, _], [:args_add_block, [first, *], _]]
      [name, label(first)].compact.join(" ")
    in [:method_add_arg, [:fcall, [_, name, _]], [:arg_paren, [:args_add_block, [first, *], _]]]
      label(first) ? "#{name}(#{label(first)})" : name
    in [:method_add_arg, [:fcall, [_, name, _]], _] then name
    else nil
    end
  end

  def label(argument)
    case argument
    in [:symbol_literal, [:symbol, [_, name, _]]] then ":#{name}"
    in [:string_literal, [:string_content, [:@tstring_content, text, _]]] then "\"#{text}\""
    else nil
    end
  end
end

$stdin.each_line(chomp: true) do |path|
  tree = Ripper.sexp(File.read(path, encoding: "UTF-8"))
  tree ? Definitions.new(path).visit(tree) : puts("#{path}\t?")
end
