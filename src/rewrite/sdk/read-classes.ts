// Reads an SDK's classes and interfaces. Most are generated from a schema, but older packages were written by hand.
import { dirname } from "node:path";
import { RESOURCE_ID, type SdkExport } from "../../core/rewrite/sdk.js";
import type { Fields } from "../../core/state/schema.js";
import ts from "../typescript.cjs";
import { deprecationOf, type IsHandWritten, propertiesOf } from "./read-properties.js";
import type { SdkFiles } from "./sdk-files.js";

/** A generated SDK has no other interfaces beside its resources and functions. */
const GENERATED_NAME = /(Args|State|Result)$/;

export function resourceTokenIn(code: string): string | undefined {
  return /__pulumiType = ['"]([^'"]+)/.exec(code)?.[1];
}

/** A component that was written by hand gives its token to `super`, and may share its file with other classes. */
function componentTokenIn(code: string, className: string): string | undefined {
  const ofClass = code.split(/^class /m).find((text) => text.startsWith(`${className} `));
  return /\b(?:super\(|const type = )"([\w-]+:[^"]+)"/.exec(ofClass ?? "")?.[1];
}

export function parseDeclarations(file: string, text: string): ts.SourceFile {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  return ts.createSourceFile(file, text, options, true);
}

/** Only the types at the SDK's top level can count as written by hand, since only there their plain name is their `Name`. */
export class ClassReader {
  constructor(
    private readonly files: SdkFiles,
    private readonly findAtTopLevel: (name: string) => SdkExport | undefined,
  ) {}

  class(file: string, node: ts.ClassDeclaration): SdkExport {
    const deprecation = deprecationOf(node);
    const code = this.files.codeOf(file);
    const generated = resourceTokenIn(code);
    const recorded = generated ?? componentTokenIn(code, node.name?.text ?? "");
    if (!recorded) return { kind: "type", deprecation };
    // A provider's own class records only the package's name.
    const token = recorded.includes(":") ? recorded : `pulumi:providers:${recorded}`;

    const isHandWritten = this.#testIn(file);
    const declarations = [node, ...this.#mixinsOf(file, node)];
    const properties = Object.assign({}, RESOURCE_ID, ...declarations.map((each) => propertiesOf(each, isHandWritten)));
    const inputs = node.members.find(ts.isConstructorDeclaration)?.parameters[1]?.type?.getText() ?? "";
    const resource = { kind: "resource", deprecation, token, properties, isCustomClass: !generated } as const;
    return isHandWritten(inputs) ? { ...resource, inputs: [inputs] } : resource;
  }

  /** The properties are read only when they are asked for, because they may name this very type. */
  interface(file: string, node: ts.InterfaceDeclaration): SdkExport {
    const lineage = withBases(node);
    const isHandWritten = this.#isAtTopLevel(file) && !GENERATED_NAME.test(node.name.text);
    const takesInputs = (lineage ?? [node]).some((each) => each.getText().includes("pulumi.Input<"));
    const read = (): Fields | undefined =>
      lineage && Object.assign({}, ...lineage.map((each) => propertiesOf(each, this.#testIn(file))));
    let properties: Fields | undefined;
    return {
      kind: "type",
      handWritten: isHandWritten ? sideOf(takesInputs) : undefined,
      get properties(): Fields | undefined {
        properties ??= read();
        return properties;
      },
    };
  }

  #isAtTopLevel(file: string): boolean {
    return dirname(file) === this.files.root;
  }

  #testIn(file: string): IsHandWritten {
    return (name) => this.#isAtTopLevel(file) && this.#declaresInterface(name);
  }

  /** The text is searched first, so that a class which names another class, or itself, does not have that read in turn. */
  #declaresInterface(name: string): boolean {
    if (!/^[A-Z]\w*$/.test(name) || GENERATED_NAME.test(name)) return false;
    return this.files.interfacesAtTopLevel().has(name) && this.findAtTopLevel(name)?.handWritten !== undefined;
  }

  /** The members that `clusterMixins.d.ts` adds by hand to the generated class in `cluster.d.ts`. */
  #mixinsOf(file: string, { name }: ts.ClassDeclaration): ts.InterfaceDeclaration[] {
    const mixins = this.files.resolve(file, file.replace(/\.d\.ts$/, "Mixins"));
    if (!mixins) return [];
    const modules = parseDeclarations(mixins, this.files.split(mixins).common).statements.filter(
      ts.isModuleDeclaration,
    );
    const statements = modules.flatMap(({ body }) => (body && ts.isModuleBlock(body) ? body.statements : []));
    return statements.filter(ts.isInterfaceDeclaration).filter((each) => each.name.text === name?.text);
  }
}

function sideOf(takesInputs: boolean): SdkExport["handWritten"] {
  return takesInputs ? "input" : "output";
}

/** An interface and those that it extends, bases first. Returns `undefined` if one of them is in another file. */
function withBases(node: ts.InterfaceDeclaration): ts.InterfaceDeclaration[] | undefined {
  const lineage = [node];
  for (const base of node.heritageClauses?.flatMap(({ types }) => types) ?? []) {
    const neighbours = node.getSourceFile().statements.filter(ts.isInterfaceDeclaration);
    const declaration = neighbours.find(({ name }) => name.text === base.getText());
    const bases = declaration && withBases(declaration);
    if (!bases) return undefined;
    lineage.unshift(...bases);
  }
  return lineage;
}
