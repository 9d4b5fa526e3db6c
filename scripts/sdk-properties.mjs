import ts from "typescript";
import { sdkFiles } from "./sdk-package.mjs";
import { sdkResources } from "./sdk-resources.mjs";

const SHARED = { inputs: "types/input.d.ts", outputs: "types/output.d.ts" };
const WRAPPERS = /^(pulumi\.(Input|Output)|Promise)$/;
const PARSING = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };

/** The properties of an SDK's resources, read from its declaration files. */
export function sdkProperties(provider, version) {
  const files = sdkFiles(provider, version);
  const resources = sdkResources(provider, files);
  const parsed = new Map();

  function declared(file, name) {
    if (!parsed.has(file)) {
      const source = ts.createSourceFile(file, files.get(file)?.toString() ?? "", PARSING);
      parsed.set(file, new Map(declarationsIn(source.statements)));
    }
    return parsed.get(file).get(name);
  }

  /** Each form that a type can take, as a `kind` such as `list of object`, with an object's `members`. */
  function formsOf(type, file) {
    const within = (container, item) =>
      formsOf(item, file).map((it) => ({ ...it, kind: `${container} of ${it.kind}` }));
    if (ts.isParenthesizedTypeNode(type)) return formsOf(type.type, file);
    if (ts.isUnionTypeNode(type)) return type.types.flatMap((member) => formsOf(member, file));
    if (ts.isArrayTypeNode(type)) return within("list", type.elementType);
    if (ts.isLiteralTypeNode(type)) return [{ kind: "string" }];
    if (ts.isTypeLiteralNode(type)) {
      const index = type.members.find(ts.isIndexSignatureDeclaration);
      return index ? within("map", index.type) : [{ kind: "object", members: type.members, file }];
    }
    if (!ts.isTypeReferenceNode(type)) {
      const keyword = ts.tokenToString(type.kind) ?? "any";
      return keyword === "undefined" ? [] : [{ kind: keyword }];
    }
    const name = nameOf(type.typeName);
    if (WRAPPERS.test(name)) return formsOf(type.typeArguments[0], file);
    const [root, ...rest] = name.split(".");
    if (root === "pulumi") return [{ kind: rest.at(-1) }];
    const home = SHARED[root] ?? file;
    const members = declared(home, SHARED[root] ? rest.join(".") : name)?.members;
    // Other names are enums, or resources and documents that the SDK turns into a string.
    return [members ? { kind: "object", members, file: home } : { kind: "string" }];
  }

  /** The `{ kind, required }` of each step of a path in a resource's `inputs` or `outputs`, as far as it exists. */
  function follow(token, side, path) {
    const file = resources.get(token).declaration;
    const name = token.startsWith("pulumi:providers:") ? "Provider" : token.split(":").at(-1);
    let forms = [{ members: declared(file, side === "inputs" ? `${name}Args` : name)?.members, file }];
    const steps = [];
    for (const key of path.split(".")) {
      const found = forms.flatMap(({ members = [], file }) =>
        members.filter((member) => isProperty(member, key)).map((member) => ({ member, file })),
      );
      if (found.length === 0) break;
      forms = found.flatMap(({ member, file }) => formsOf(member.type, file));
      steps.push({
        kind: [...new Set(forms.map(({ kind }) => kind))].sort().join(" or "),
        required: side === "inputs" && found.every(({ member }) => !member.questionToken),
      });
    }
    return steps;
  }

  return { version, resources, follow };
}

function declarationsIn(statements, prefix = "") {
  return statements.flatMap((node) => {
    if (ts.isModuleDeclaration(node)) return declarationsIn(node.body.statements ?? [], `${prefix}${node.name.text}.`);
    return ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node) ? [[prefix + node.name.text, node]] : [];
  });
}

const nameOf = (name) => (ts.isQualifiedName(name) ? `${nameOf(name.left)}.${name.right.text}` : name.text);

const isProperty = (member, key) =>
  (ts.isPropertySignature(member) || ts.isPropertyDeclaration(member)) && member.name.text === key && member.type;
