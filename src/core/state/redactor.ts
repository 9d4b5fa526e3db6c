import { cached } from "../collections.js";
import { parseJson } from "../json.js";
import { MASK, textsIn } from "./secrets.js";

/** Shorter secrets, such as "yes" or "1", would mask ordinary words and hide nothing. */
const SHORTEST_MASKED = 4;

/** A key file holds ordinary words beside its key, so only its longer fields count. */
const SHORTEST_FIELD = 16;

/** A secret map of labels is full of such words, and they are parts of other words too. */
const WORD = /^([A-Z]?[a-z]{1,10}|[A-Z]{1,5}|\d{1,7})$/;

/** Masks known secrets in text that other programs wrote. The time that it takes does not grow with their number. */
export class Redactor {
  readonly #spellings = new Set<string>();
  /** The lengths of the spellings, by the hash of their first characters. */
  readonly #lengths = new Map<number, Set<number>>();
  readonly #publicWords = new Set(["true", "false", "null"]);

  learn(secrets: Iterable<string>): void {
    for (const secret of secrets) {
      if (secret.length < SHORTEST_MASKED) continue;
      for (const spelling of [secret, ...fieldsOf(secret)].flatMap(spellingsOf)) {
        if (spelling.length < SHORTEST_MASKED) continue;
        this.#spellings.add(spelling);
        cached(this.#lengths, startAt(spelling, 0), () => new Set()).add(spelling.length);
      }
    }
  }

  /** Every report shows these names, such as the stack's. Masking a word of theirs elsewhere would hide nothing, and tell what the secret is. */
  exemptWordsOf(names: Iterable<string>): void {
    for (const name of names)
      for (const word of name.split(/[^a-z\d]+/i)) if (WORD.test(word)) this.#publicWords.add(word);
  }

  readonly redact = (text: string): string => {
    let masked = "";
    let reached = 0;
    for (let start = 0; start + SHORTEST_MASKED <= text.length; start++) {
      // The search goes on within a secret, so that of two that overlap, neither is left partly showing.
      for (const length of this.#lengths.get(startAt(text, start)) ?? []) {
        if (!this.#isSecretAt(text, start, start + length)) continue;
        if (start >= reached) masked += text.slice(reached, start) + MASK;
        reached = Math.max(reached, start + length);
      }
    }
    return masked + text.slice(reached);
  };

  #isSecretAt(text: string, start: number, end: number): boolean {
    const found = text.slice(start, end);
    if (end > text.length || !this.#spellings.has(found)) return false;
    if (!WORD.test(found)) return true;
    return !this.#publicWords.has(found) && standsAlone(text, start, end);
  }
}

function startAt(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + SHORTEST_MASKED; at++) hash = (hash * 131 + text.charCodeAt(at)) & 0x3fffffff;
  return hash;
}

/** These end in a letter or a digit, and still part two words: `%3A`, `\n`, `\u003c`, a colour code, and a flag such as `-p`. */
const BEFORE_WORD = /(^|[^a-z\d]|%[\da-f]{2}|\\[nrt]|\\u[\da-f]{4}|\[[\d;]*m|\s-[a-z])$/i;

function standsAlone(text: string, start: number, end: number): boolean {
  return BEFORE_WORD.test(text.slice(Math.max(0, start - 16), start)) && !/[a-z\d]/i.test(text.charAt(end));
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
