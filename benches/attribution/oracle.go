// Lists the functions and types of Go files by go/ast, in the format that score.py describes.
//
// A function literal outside every function is named after its key, or else its variable. Whatever
// lies inside a function is part of it.
package main

import (
	"bufio"
	"crypto/sha1"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"strings"
)

type sourceFile struct {
	path      string
	text      []byte
	positions *token.FileSet
}

func main() {
	paths := bufio.NewScanner(os.Stdin)
	for paths.Scan() {
		text, err := os.ReadFile(paths.Text())
		if err != nil {
			panic(err)
		}
		sourceFile{paths.Text(), text, token.NewFileSet()}.list()
	}
}

func (file sourceFile) list() {
	tree, err := parser.ParseFile(file.positions, file.path, file.text, parser.SkipObjectResolution)
	if err != nil {
		fmt.Printf("%s\t?\n", file.path)
		return
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			file.print(receiver(node), node.Name.Name, node)
		case *ast.TypeSpec:
			file.print("type", node.Name.Name, node)
		case *ast.ValueSpec:
			for index, value := range node.Values {
				file.listLiterals("var", node.Names[index].Name, value)
			}
		default:
			return true
		}
		return false
	})
}

func receiver(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return ""
	}
	name, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
	return strings.TrimPrefix(name, "*")
}

func (file sourceFile) listLiterals(owner, name string, value ast.Expr) {
	ast.Inspect(value, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			file.print(owner, name, node)
		case *ast.KeyValueExpr:
			key := strings.Trim(types.ExprString(node.Key), "\"`")
			file.listLiterals(owner+"."+name, key, node.Value)
		default:
			return true
		}
		return false
	})
}

func (file sourceFile) print(owner, name string, node ast.Node) {
	start := file.positions.Position(node.Pos()).Offset
	end := file.positions.Position(node.End()).Offset
	code := sha1.Sum([]byte(tokens(file.text[start:end])))
	fmt.Printf("%s\t%s.%s\t%s\t%x\n", file.path, owner, name, name, code)
}

// The tokens without what a line break adds: semicolons and trailing commas.
func tokens(text []byte) string {
	var lexer scanner.Scanner
	lexer.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	var words []string
	for {
		_, kind, literal := lexer.Scan()
		if kind == token.EOF {
			return strings.Join(words, " ")
		}
		closes := kind == token.RPAREN || kind == token.RBRACE || kind == token.RBRACK
		if closes && words[len(words)-1] == "," {
			words = words[:len(words)-1]
		}
		if kind != token.SEMICOLON {
			words = append(words, kind.String()+literal)
		}
	}
}
