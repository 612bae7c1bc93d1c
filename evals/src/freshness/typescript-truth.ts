import { readFileSync } from "node:fs";
import ts from "typescript";

/** Words in an assigned path that tell how a function is exported, not what it belongs to. */
const NOT_OWNERS = ["module", "exports", "prototype", "this"];

/** Each function and method that is not inside another, with its syntax tree as text. */
export function scriptFunctions(path: string): [name: string, tree: string][] {
  const found: [string, string][] = [];
  const visit = (node: ts.Node, scope: string[]): void => {
    const name = nameOf(node);
    // In `a = b = f`, `b` is another name for `a` and not a member of it.
    const inner = name && !(isAssignment(node) && isAssignment(node.right)) ? [...scope, name] : scope;
    if (name && definesFunction(node)) found.push([inner.join("."), withKeywords(node) + treeOf(node)]);
    else if (!ts.isFunctionLike(node) || isCalledAtOnce(node))
      ts.forEachChild(node, (child) => visit(child, inner));
  };
  visit(ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true), []);
  return found;
}

function nameOf(node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  if (isAssignment(node)) {
    const path = node.left.getText();
    if (!/^[\w$.]+$/.test(path)) return undefined;
    const owned = path.split(".").filter((word) => !NOT_OWNERS.includes(word));
    return owned.join(".") || (ts.isFunctionExpression(node.right) ? node.right.name?.text : undefined);
  }
  const isNamed =
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isClassElement(node) ||
    ts.isObjectLiteralElement(node);
  return isNamed && node.name && ts.isMemberName(node.name) ? node.name.text : undefined;
}

function definesFunction(node: ts.Node): boolean {
  if (ts.isFunctionLike(node)) return !ts.isInterfaceDeclaration(node.parent);
  const value = isAssignment(node) ? node.right : (node as ts.VariableDeclaration).initializer;
  return value !== undefined && (ts.isFunctionExpression(value) || ts.isArrowFunction(value));
}

function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

function isCalledAtOnce(node: ts.Node): boolean {
  const callee = ts.isParenthesizedExpression(node.parent) ? node.parent : node;
  return ts.isCallExpression(callee.parent) && callee.parent.expression === callee;
}

/** A variable's `export` and `const` are not in its own node. */
function withKeywords(node: ts.Node): string {
  if (!ts.isVariableDeclaration(node) || !ts.isVariableStatement(node.parent.parent)) return "";
  return `${node.parent.parent.modifiers?.map(treeOf) ?? ""} ${node.parent.flags & ts.NodeFlags.BlockScoped} `;
}

/** Without trivia or parentheses, whose meaning is in the shape of the tree. */
function treeOf(node: ts.Node): string {
  if (ts.isParenthesizedExpression(node)) return treeOf(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return treeOf(node.type);
  const { text, operator, token } = node as { text?: string; operator?: number; token?: number };
  const keyword = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : undefined;
  const children: string[] = [];
  ts.forEachChild(
    node,
    (child) => void children.push(treeOf(child)),
    (list) => void children.push(`[${list.map(treeOf)}]`),
  );
  return `${node.kind}${JSON.stringify([text, operator ?? token ?? keyword])}(${children})`;
}
