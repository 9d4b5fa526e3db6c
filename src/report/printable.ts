/** Control characters, and the Unicode marks that reorder or break a line of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** The second colon of a line that starts like `::error::`. GitHub's runner takes such a line as a command. */
const COLON_COMMAND = /^([^\S\n]*:):(?=.*::)/gm;
/** The second hash of `##[` or `##vso[`. GitHub's and Azure's runners take these as commands anywhere in a line. */
const HASH_COMMAND = /(?<=#)#(?=(vso)?\[)/gi;

/** Escapes control characters. Names and messages come from users and providers, and must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

function unicodeEscape(character: string): string {
  const hex = character.charCodeAt(0).toString(16);
  return `\\u${hex.padStart(4, "0")}`;
}

/** Splits text at its line breaks, and makes each line printable. */
export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => printable(line.replaceAll("\t", "  ")));
}

/** Shortens long text, without leaving half of a surrogate pair at the cut. */
export function clipped(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  return `${text.slice(0, maxCharacters).replace(/\p{Surrogate}$/u, "")}…`;
}

/** Keeps a CI runner from obeying commands in a job's output. The escapes that this adds are valid in JSON too. */
function withoutRunnerCommands(output: string): string {
  return output.replace(COLON_COMMAND, "$1\\u003a").replace(HASH_COMMAND, "\\u0023");
}

export function writeLines(stream: NodeJS.WritableStream, lines: readonly string[]): void {
  if (lines.length > 0) stream.write(withoutRunnerCommands(`${lines.join("\n")}\n`));
}

/**
 * `JSON.stringify` escapes only the first 32 control characters. This escapes the others too, and is still valid JSON.
 */
export function toJson(document: unknown): string {
  const lines = JSON.stringify(document, null, 2).split("\n");
  return withoutRunnerCommands(`${lines.map(printable).join("\n")}\n`);
}
