/** The ways in which people save a file. An edit must commute with each. */
export const SAVED: [string, (text: string) => string][] = [
  ["clean", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\uFEFF${text}`],
  ["no final newline", (text) => text.trimEnd()],
  ["tabs", (text) => text.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2))],
  ["trailing spaces", (text) => text.replace(/(?<!\\)\n/g, "  \n")],
];
