// Lists the functions and types of JavaScript and TypeScript files by the TypeScript compiler's
// parser, as score.py asks.
//
// A function has its own name, or that of the variable, key, field or assignment that it is the
// value of. One that has neither is part of the function around it. If there is none, it takes the
// binding of the expression that it stands in, or else the call and its first string.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import process from "node:process";
import ts from "typescript";

/** Calls that make a function out of a function, so that their result is one wherever it stands. */
const WRAPPER_NAMES = "memo|memoize|forwardRef|useCallback|observer|debounce|throttle|once";
const WRAPPERS = new RegExp(`^(React\\.|_\\.)?(${WRAPPER_NAMES})$`);

for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) {
    process.stdout.write(`${path}\t?\n`);
    continue;
  }
  const names = new Map();
  findDefinitions(file, names, false);
  let lines = "";
  for (const [node, name] of names) {
    const code = createHash("sha1").update(ownCode(node, names)).digest("hex");
    lines += `${path}\t${keyOf(node, names)}\t${name}\t${code}\n`;
  }
  process.stdout.write(lines);
}

/** Enters in `names` each node that defines a function or a type. */
function findDefinitions(node, names, isInFunction) {
  if (ts.isClassLike(node) || isTypeDeclaration(node)) {
    define(node, names);
  } else if (isFunction(node)) {
    if (define(node, names) || (!isInFunction && defineCallback(node, names))) {
      isInFunction = true;
    }
  }
  ts.forEachChild(node, (child) => findDefinitions(child, names, isInFunction));
}

function isTypeDeclaration(node) {
  return (
    ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node)
  );
}

/** The members of an interface or of a type literal are no functions. */
function isFunction(node) {
  return ts.isFunctionLikeDeclaration(node) && !holdsSignatures(node.parent);
}

function holdsSignatures(node) {
  return ts.isTypeLiteralNode(node) || ts.isInterfaceDeclaration(node);
}

function define(node, names) {
  let value = node;
  while (isSameValue(value.parent) || isWrapperOf(value.parent, value)) {
    value = value.parent;
  }
  const binding = ts.isExpression(node) ? bindingName(value) : undefined;
  if (binding) {
    names.set(value.parent, binding);
  } else if (node.name) {
    names.set(node, unquoted(node.name));
  } else if (ts.isConstructorDeclaration(node)) {
    names.set(node, "constructor");
  } else if (!ts.isExpression(node)) {
    names.set(node, "default");
  } else {
    return false;
  }
  return true;
}

function isSameValue(node) {
  return (
    ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node)
  );
}

function isWrapperOf(call, value) {
  return (
    ts.isCallExpression(call) &&
    call.arguments[0] === value &&
    WRAPPERS.test(call.expression.getText())
  );
}

/** The name of the variable, key, field, assignment or default export whose value this is. */
function bindingName(value) {
  const holder = value.parent;
  if (ts.isExportAssignment(holder)) {
    return "default";
  }
  if (isAssignment(holder) && holder.right === value) {
    const target = holder.left;
    const isMember = ts.isPropertyAccessExpression(target) && target.getText() !== "module.exports";
    return unquoted(isMember ? target.name : target);
  }
  const isNamed =
    ts.isPropertyAssignment(holder) ||
    ts.isPropertyDeclaration(holder) ||
    (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name));
  return isNamed && holder.initializer === value ? unquoted(holder.name) : undefined;
}

function isAssignment(node) {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

function defineCallback(callback, names) {
  let outermostCall;
  for (let value = callback; ; value = value.parent) {
    const binding = bindingName(value);
    if (binding) {
      names.set(value.parent, binding);
      return true;
    }
    if (!ts.isExpression(value.parent) || ts.isArrayLiteralExpression(value.parent)) {
      break;
    }
    if (value.parent.arguments?.includes(value)) {
      outermostCall = value.parent;
    }
  }
  if (outermostCall) {
    const label = outermostCall.arguments.find(ts.isStringLiteralLike);
    const callee = outermostCall.expression.getText().replace(/\s+/g, "");
    names.set(outermostCall, label ? `${callee}("${label.text}")` : callee);
  }
  return outermostCall !== undefined;
}

function unquoted(name) {
  return (ts.isStringLiteral(name) ? name.text : name.getText()).replace(/\s+/g, " ");
}

/** The names of a definition, and of the definitions and objects around it. */
function keyOf(definition, names) {
  const path = [];
  for (let node = definition; node.parent; node = node.parent) {
    if (names.has(node)) {
      path.unshift(names.get(node));
    } else if (ts.isObjectLiteralExpression(node)) {
      path.unshift(bindingName(node) ?? "");
    }
  }
  return path.filter(Boolean).join(".");
}

/** A definition's tree without the definitions in it, and without parentheses and quotes. */
function ownCode(definition, names) {
  const statement = soleStatementOf(definition);
  const parts = [];
  const write = (node) => {
    if (node !== definition && node !== statement && names.has(definitionIn(node))) {
      return;
    }
    if (ts.isParenthesizedExpression(node) || ts.isParenthesizedTypeNode(node)) {
      ts.forEachChild(node, write);
      return;
    }
    // These are all that a node says beyond its kind and its children.
    const declares = ts.isVariableDeclarationList(node) && node.flags & ts.NodeFlags.BlockScoped;
    const text = ts.isJsxText(node) ? node.text.trim().replace(/\s+/g, " ") : node.text;
    parts.push("(", node.kind, text, node.operator, node.token, node.isTypeOnly, declares);
    ts.forEachChild(node, write);
    parts.push(")");
  };
  write(statement ?? definition);
  return parts.join(" ");
}

/** The statement that holds nothing but the definition, as `export const f = () => {};` does. */
function soleStatementOf(definition) {
  const candidates = [definition.parent, definition.parent.parent];
  return candidates.find((node) => node && definitionIn(node) === definition);
}

function definitionIn(node) {
  if (ts.isVariableStatement(node) && node.declarationList.declarations.length === 1) {
    return node.declarationList.declarations[0];
  }
  return ts.isExpressionStatement(node) ? node.expression : node;
}
