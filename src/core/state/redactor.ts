import { parseJson } from "../json.js";
import { MASK, textsIn } from "./secrets.js";

/** Shorter secrets, such as "yes" or "1", would mask ordinary words and hide nothing. */
const SHORTEST_MASKED = 4;

/** A key file holds ordinary words beside its key, so only its longer fields count. */
const SHORTEST_FIELD = 16;

/** Masks known secrets in text that other programs wrote. */
export class Redactor {
  readonly #spellings = new Set<string>();

  learn(secrets: Iterable<string>): void {
    for (const secret of secrets) {
      if (secret.length < SHORTEST_MASKED) continue;
      for (const spelling of [secret, ...fieldsOf(secret)].flatMap(spellingsOf))
        if (spelling.length >= SHORTEST_MASKED) this.#spellings.add(spelling);
    }
  }

  redact(text: string): string {
    // All are found before any is replaced, so that of two that overlap, neither is left partly showing.
    const spans: [start: number, end: number][] = [];
    for (const secret of this.#spellings)
      for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1))
        spans.push([at, at + secret.length]);

    let masked = "";
    let reached = 0;
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      if (start >= reached) masked += text.slice(reached, start) + MASK;
      reached = Math.max(reached, end);
    }
    return masked + text.slice(reached);
  }
}

function fieldsOf(secret: string): string[] {
  const fields = /^\s*[{[]/.test(secret) ? textsIn(parseJson(secret) ?? null).plain : [];
  return [...fields].filter(({ length }) => length >= SHORTEST_FIELD);
}

function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const query = new URLSearchParams({ q: secret }).toString().slice(2);
  const bytes = Buffer.from(secret);
  return [
    secret,
    json,
    // Go writes JSON and addresses in its own way.
    json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
    query.replaceAll("%7E", "~").replaceAll("*", "%2A"),
    query,
    encodeURIComponent(bytes.toString()),
    bytes.toString("base64"),
    bytes.toString("base64url"),
    // The engine indents or prefixes each line of a message, which parts the lines of a key.
    ...secret.split(/\r?\n/).map((line) => line.trim()),
  ];
}
