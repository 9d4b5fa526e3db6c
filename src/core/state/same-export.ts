import { dig, isObject, parseJson } from "../json.js";

/** Whether two exports, secrets encrypted, hold the same state. */
export function isSameExport(first: string, second: string): boolean {
  return first === second || timeless(first) === timeless(second);
}

/** An export without the time in its manifest, which says only when it was saved. */
export function timeless(text: string): string {
  const document = parseJson(text);
  const manifest = dig(document, "deployment", "manifest");
  if (!isObject(manifest)) return text;
  delete manifest.time;
  return JSON.stringify(document);
}
