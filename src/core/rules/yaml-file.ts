import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import type * as z from "zod";
import { messageOf, UpgradeError } from "../errors.js";
import { MAX_NESTING, nestsDeeperThan } from "../json.js";
import { formatPath } from "../state/property-path.js";

const MAX_PROBLEMS_SHOWN = 10;
/**
 * The most keys in one map, or anchors in one document. The library finds each by a linear search, so more are slow.
 */
const MAX_NAMES = 10_000;

/** The most scalars in a file. The same limit holds for each other kind of token, such as commas. */
const MAX_VALUES = 200_000;
const MAX_ITEMS = 50_000;
const TOO_DEEP = `nested more than ${MAX_NESTING} levels deep`;
/** The most problems whose line is looked up, since each lookup walks through the document. */
const MAX_PROBLEMS_PLACED = 1000;

interface YamlProblem {
  offset: number;
  message: string;
}

interface DocumentResult<T> {
  values: T[];
  problems: YamlProblem[];
  /** The number of further problems, beyond `MAX_PROBLEMS_PLACED`. */
  unplaced?: number;
}

/** Reads every document of a YAML file. All problems come in one error, each with its line and column. */
export function parseYamlFile<T>(text: string, source: string, schema: z.ZodType<T>): T[] {
  const lineCounter = new LineCounter();
  const describe = ({ offset, message }: YamlProblem): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${source}:${line}:${col}: ${message}`;
  };
  const tokens = tokensWithinLimits(text, lineCounter, (problem) => new UpgradeError("bad-input", describe(problem)));
  // The library's check for repeated keys takes quadratic time, so `problemWithNames` does that instead.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokens)];
  const results = documents.map((document) => parseDocument(document, schema));
  const problems = results.flatMap((result) => result.problems);
  if (problems.length === 0) return results.flatMap((result) => result.values);

  const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map(describe);
  const unplaced = results.reduce((sum, result) => sum + (result.unplaced ?? 0), 0);
  const notShown = problems.length + unplaced - lines.length;
  if (notShown > 0) lines.push(`and ${notShown} more`);
  throw new UpgradeError("bad-input", lines.join("\n"));
}

/** The limits are checked token by token, because the whole tree of a file that is past them can fill the memory. */
function* tokensWithinLimits(
  text: string,
  lineCounter: LineCounter,
  refusal: (problem: YamlProblem) => Error,
): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  const counts = new Map<CST.TokenType | null, number>();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    const { offset, stack } = parser;
    // The document and the scalar at hand are on the stack too.
    if (stack.length > MAX_NESTING + 2) throw refusal({ offset, message: TOO_DEEP });
    const kind = CST.tokenType(lexeme);
    const count = (counts.get(kind) ?? 0) + 1;
    if (kind && !["space", "newline", "comment"].includes(kind)) counts.set(kind, count);
    if (count > MAX_VALUES) throw refusal({ offset, message: `more than ${MAX_VALUES} values` });
  }
  yield* parser.end();
}

function parseDocument<T>(document: Document.Parsed, schema: z.ZodType<T>): DocumentResult<T> {
  const reject = (message: string, offset = document.range[0]): DocumentResult<T> => ({
    values: [],
    problems: [{ offset, message }],
  });
  // Later syntax errors mostly follow from the first.
  const [syntaxError] = document.errors;
  if (syntaxError) return reject(syntaxError.message, syntaxError.pos[0]);

  let data: unknown;
  try {
    const problem = problemWithNames(document);
    if (problem) return reject(problem.message, problem.offset);
    data = document.toJS();
  } catch (error) {
    return reject(messageOf(error));
  }
  if (data === null) return { values: [], problems: [] };
  if (nestsDeeperThan(MAX_NESTING, data)) return reject(TOO_DEEP);

  const result = schema.safeParse(data);
  if (result.success) return { values: [result.data], problems: [] };
  const { issues } = result.error;
  const problems = issues.slice(0, MAX_PROBLEMS_PLACED).flatMap((issue) => explain(document, issue));
  const unplaced = Math.max(0, issues.length - MAX_PROBLEMS_PLACED);
  return { values: [], problems: problems.sort((a, b) => a.offset - b.offset), unplaced };
}

function problemWithNames(document: Document.Parsed): YamlProblem | undefined {
  const problems: YamlProblem[] = [];
  const add = (node: Node, message: string): symbol => {
    problems.push({ offset: node.range?.[0] ?? 0, message });
    return visit.BREAK;
  };
  let anchors = 0;
  visit(document, {
    Node(_, node) {
      if (("anchor" in node && node.anchor) || isAlias(node)) anchors++;
      if (anchors > MAX_NAMES) return add(node, `more than ${MAX_NAMES} anchors and aliases`);
      if (isSeq(node) && node.items.length > MAX_ITEMS) return add(node, `more than ${MAX_ITEMS} items in one list`);
      if (!isMap(node)) return undefined;
      if (node.items.length > MAX_NAMES) return add(node, `more than ${MAX_NAMES} keys in one map`);
      const repeated = firstRepeatedKey(node);
      return repeated && add(repeated, "Map keys must be unique");
    },
  });
  return problems[0];
}

function firstRepeatedKey(map: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>();
  for (const key of scalarKeysOf(map)) {
    if (seen.has(key.value)) return key;
    seen.add(key.value);
  }
  return undefined;
}

function scalarKeysOf(map: YAMLMap): Scalar[] {
  return map.items.map(({ key }) => key).filter(isScalar);
}

function explain(document: Document.Parsed, issue: z.core.$ZodIssue): YamlProblem[] {
  const path = asWritten(document, issue.path);
  const found = document.getIn(path, true);
  const offset = nearestNode(document, path)?.range?.[0] ?? 0;
  const where = path.length > 0 ? `${formatPath(path)}: ` : "";

  if (issue.code === "unrecognized_keys") {
    const keys = isMap(found) ? scalarKeysOf(found) : [];
    const offsets = new Map(keys.map((key) => [String(key.value), key.range?.[0]]));
    return issue.keys.map((name) => ({
      offset: offsets.get(name) ?? offset,
      message: `${where}unknown key ${JSON.stringify(name)}`,
    }));
  }
  if (found === undefined && issue.code !== "custom") return [{ offset, message: `${where}missing` }];
  const expectsString = issue.code === "invalid_type" && issue.expected === "string";
  if (expectsString && isScalar(found) && typeof found.value === "number") {
    return [{ offset, message: `${where}YAML reads ${found.source} as a number; put it in quotes: "${found.source}"` }];
  }
  return [{ offset, message: where + issue.message.replace("Invalid discriminator value. Expected", "must be") }];
}

/**
 * The path of an issue as the file has it. A schema may read a lone map as a list of one, which puts an index in the
 * path that the file does not have.
 */
function asWritten(document: Document.Parsed, path: readonly PropertyKey[]): (string | number)[] {
  const written: (string | number)[] = [];
  for (const segment of path) {
    if (typeof segment !== "number") written.push(String(segment));
    else if (!isMap(document.getIn(written, true))) written.push(segment);
  }
  return written;
}

function nearestNode(document: Document.Parsed, path: (string | number)[]): Node | undefined {
  const node = document.getIn(path, true);
  if (isNode(node)) return node;
  return path.length > 0 ? nearestNode(document, path.slice(0, -1)) : undefined;
}
