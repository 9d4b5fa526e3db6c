// Builds copies of the CLI in which every sentence has other words.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { checkout } from "./environment.mjs";

/** Stands for each character of a substitution, or of text in backticks. Neither is reworded. */
const HIDDEN = "§";
/** A word by itself, and not part of a flag, a path or a file's name. */
const WORD = /(?<=^|[ (])[A-Za-z][a-z']+(?=[,.:;?)]*(?: |$|\\n))/g;
/** Two words in a row, or a longer word beside a substitution. */
const READS_AS_PROSE = /(?:^| )[A-Za-z][a-z']+,? [a-z]+\b|§ [a-z]{3}|(?:^| )[A-Za-z][a-z]{2,}:? §/;
/** Some literals are scripts, commands or code for a user's program. */
const READS_AS_CODE = /[={|]|\bimport sys\b|^(?:pulumi|npm|git) /;
const MARK = /‹\d+›/g;

/** Copies the compiled modules into a folder, each through `transform(text, path)`, and returns the command's script. */
export function copyOfCli(folder, transform) {
  const dist = join(folder, "dist");
  cpSync(join(checkout, "dist"), dist, { recursive: true, filter: (path) => !/(\/dist\/bin|\.d\.ts)$/.test(path) });
  for (const name of ["node_modules", "plans", "package.json"]) symlinkSync(join(checkout, name), join(folder, name));
  for (const path of readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js"))) {
    writeFileSync(join(dist, path), transform(readFileSync(join(dist, path), "utf8"), path));
  }
  return join(dist, "cli", "main.js");
}

let literalsMarked = 0;

/**
 * Puts a mark into each word of a module's prose, so that `No stack` becomes `N‹7›o s‹7›tack`. Each literal gets a number
 * of its own. No pattern matches those words any more, and no two literals are equal, but the marks can be taken out again.
 */
export function reworded(text, path) {
  const insertions = [];
  const visit = (node) => {
    const offsets = ts.isStringLiteralLike(node) || ts.isTemplateExpression(node) ? wordOffsetsIn(node, source) : [];
    if (offsets.length > 0) literalsMarked++;
    for (const offset of offsets) insertions.push({ offset: offset + 1, mark: `‹${literalsMarked}›` });
    ts.forEachChild(node, visit);
  };
  const source = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  visit(source);

  let result = text;
  for (const { offset, mark } of insertions.sort((a, b) => b.offset - a.offset)) {
    result = result.slice(0, offset) + mark + result.slice(offset);
  }
  return result;
}

export const withoutMarks = (text) => text.replace(MARK, "");

/** The offset in the file of each word of a literal, if the literal is prose. */
function wordOffsetsIn(literal, source) {
  const start = literal.getStart(source);
  const hide = (text) => HIDDEN.repeat(text.length);
  let text = source.text.slice(start, literal.end);
  for (const { expression, literal: following } of literal.templateSpans ?? []) {
    const from = expression.pos - "${".length - start;
    const to = following.getStart(source) + "}".length - start;
    text = text.slice(0, from) + hide(text.slice(from, to)) + text.slice(to);
  }
  const content = text.slice(1, -1).replace(/\\?`[^`]*`/g, hide);
  if (!READS_AS_PROSE.test(content) || READS_AS_CODE.test(content)) return [];
  return [...content.matchAll(WORD)].map(({ index }) => start + 1 + index);
}
