import { isMap, isNode, isScalar, isSeq, type Node, parseDocument } from "yaml";
import { kindOf } from "../json.js";
import type { Path } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import type { Resource } from "../state/state.js";
import { parseUrn } from "../state/urn.js";
import { lineAndColumn, literal } from "../text.js";
import type { ProgramEdit } from "./program-edits.js";
import { spelled } from "./syntax.js";

export interface SourceFile {
  /** Relative to the project's folder. */
  path: string;
  text: string;
}

/** The user's own files. */
export interface ProgramSource {
  /** As Pulumi.yaml names its runtime. */
  language: string;
  files: readonly SourceFile[];
}

/**
 * Says where each edit goes. The state shows the program as it was last deployed, with whatever a refresh has added, so
 * an edit that the source shows to be made already, or never needed, is left out. So is an output that nothing reads.
 */
export function locateEdits(
  edits: readonly ProgramEdit[],
  resources: readonly Resource[],
  source: ProgramSource,
): ProgramEdit[] {
  const byUrn = new Map(resources.map((resource) => [resource.urn, resource]));
  const locate = source.language === "yaml" ? inYaml(source) : inCode(source);
  return edits.flatMap((edit) => {
    const resource = byUrn.get(edit.urn);
    return resource && !isDefaultProvider(edit.urn) ? locate(edit, resource) : [edit];
  });
}

type Locate = (edit: ProgramEdit, resource: Resource) => ProgramEdit[];

function at(edit: ProgramEdit, { path, text }: SourceFile, offset: number): ProgramEdit {
  const { line, column } = lineAndColumn(text, offset);
  return { ...edit, place: `${path}:${line}:${column}` };
}

function everyMatch(edit: ProgramEdit, files: readonly SourceFile[], pattern: string): ProgramEdit[] {
  return files.flatMap((file) =>
    [...file.text.matchAll(new RegExp(pattern, "g"))].map(({ index }) => at(edit, file, index)),
  );
}

const namesIn = (path: Path): string[] => path.filter((segment) => typeof segment === "string");

function inYaml({ files }: ProgramSource): Locate {
  const declared = files.flatMap((file) => {
    const resources = parseDocument(file.text, { uniqueKeys: false }).get("resources", true);
    return isMap(resources)
      ? resources.items.map(({ key, value }) => ({ file, key: String(key), start: startOf(key), value }))
      : [];
  });
  return (edit, { urn }) => {
    const { name } = parseUrn(urn);
    const found = declared.find(({ key, value }) => ((isMap(value) && value.get("name")) || key) === name);
    if (!found) return edit.about === "output" ? [] : [edit];
    if (edit.about === "output") {
      const steps = namesIn(edit.path).map((each) => String.raw`\.${literal(each)}\b`);
      return everyMatch(edit, files, String.raw`\$\{${literal(found.key)}${steps.join(String.raw`(\[[^\]]*\])*`)}`);
    }

    let [node, start] = [found.value, found.start];
    for (const segment of edit.about === "type" ? ["type"] : ["properties", ...edit.path]) {
      // What an expression yields cannot be seen here.
      if (isComputed(node)) return [at(edit, found.file, start)];
      const pair = isMap(node) ? node.items.find(({ key }) => String(key) === segment) : undefined;
      const next = isSeq(node) && typeof segment === "number" ? node.items[segment] : pair?.value;
      if (next === undefined) return edit.about === "missing" ? [at(edit, found.file, start)] : [];
      [node, start] = [next, startOf(pair?.key ?? next)];
    }
    const kind = isNode(node) && !isComputed(node) ? kindOf(node.toJSON()) : undefined;
    // The YAML host makes text of a number or a boolean by itself.
    const fits = kind === edit.wanted?.replace("map", "object") || (edit.wanted === "string" && isScalar(node));
    return edit.about === "missing" || (edit.wanted && fits) ? [] : [at(edit, found.file, start)];
  };
}

function startOf(node: unknown): number {
  return (node as Node | undefined)?.range?.[0] ?? 0;
}

function isComputed(node: unknown): boolean {
  if (isScalar(node)) return String(node.value).includes("${");
  return isMap(node) ? node.items.some(({ key }) => String(key).startsWith("fn::")) : isNode(node) && !isSeq(node);
}

/** Without a parser for each language this goes by names, and keeps an edit wherever it cannot be sure. */
function inCode({ files, language }: ProgramSource): Locate {
  return (edit, resource) => {
    const declaration = declarationOf(resource, files);
    const names = namesIn(edit.path).map((name) => `(?:${literal(spelled(name, language))}|${literal(name)})`);
    if (edit.about === "output") {
      const reads = String.raw`\b${declaration?.variable}\s*[?!]?\.\s*${names.join(String.raw`\b.*\b`)}\b`;
      return declaration?.variable ? everyMatch(edit, files, reads) : [];
    }
    const word = new RegExp(String.raw`\b${names.at(-1)}\b`);
    const isNowhere = edit.about === "input" && files.length > 0 && !files.some(({ text }) => word.test(text));
    if (!declaration) return isNowhere ? [] : [edit];

    const { file, start, call } = declaration;
    const offset = edit.about === "type" ? 0 : call.search(word);
    const isTop = edit.path.length === 1;
    if (offset >= 0) return edit.about === "missing" && isTop ? [] : [at(edit, file, start + offset)];
    const showsAll =
      isTop &&
      !/\.\.\.|\*\*/.test(call) &&
      Object.keys(resource.inputs ?? {}).some((name) =>
        new RegExp(String.raw`\b${literal(spelled(name, language))}\s*[:=]`).test(call),
      );
    return isNowhere || (edit.about === "input" && showsAll) ? [] : [at(edit, file, start)];
  };
}

interface Declaration {
  file: SourceFile;
  start: number;
  /** From the constructor's name to its closing bracket. */
  call: string;
  variable?: string;
}

/** By its type and name, since the position in the state is out of date once the file is edited, or else by that. */
function declarationOf(
  { urn, type, sourcePosition = "" }: Resource,
  files: readonly SourceFile[],
): Declaration | undefined {
  const className = literal(packageProvidedBy(type) ? "Provider" : type.slice(type.lastIndexOf(":") + 1));
  const opening = String.raw`(?:\b(\w+)(?:, *\w+|: *[\w.]+)? *:?= *)?\b((?:new +)?[\w.]*${className}\s*\(\s*)`;
  const [, path, line] = /^project:\/+(.*)#(\d+)/.exec(sourcePosition) ?? [];
  const calls = files.flatMap((file) =>
    [...file.text.matchAll(new RegExp(opening, "g"))].map((match) => ({ file, match })),
  );
  const named = new RegExp(String.raw`^(\w+,\s*|resource_name\s*=\s*)?["'\`]${literal(parseUrn(urn).name)}["'\`]`);
  const found =
    calls.find(({ file, match }) => named.test(file.text.slice(match.index + match[0].length))) ??
    calls.find(({ file, match }) => file.path === path && `${lineAndColumn(file.text, match.index).line}` === line);
  if (!found) return undefined;
  const { 0: whole, 1: variable, 2: head = "", index } = found.match;
  const start = index + whole.length - head.length;
  return { file: found.file, start, call: upToClosingBracket(found.file.text.slice(start)), variable };
}

export function upToClosingBracket(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()]/g)) {
    if (token === "(") depth++;
    if (token === ")" && --depth === 0) return text.slice(0, index);
  }
  return text;
}
