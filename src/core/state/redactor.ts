import { cached } from "../collections.js";
import { parseJson } from "../json.js";
import { MASK, textsIn } from "./secrets.js";

/** Shorter secrets, such as "yes" or "1", would mask ordinary words and hide nothing. */
const SHORTEST_MASKED = 4;

/** A secret that is JSON, such as a key file, has ordinary words in its short fields. Only longer fields are masked. */
const SHORTEST_FIELD = 16;

/**
 * An ordinary word or a small number, as a secret map of labels has many. Such a secret is masked only where it stands
 * alone, because it also occurs within other words.
 */
const WORD = /^([A-Z]?[a-z]{1,10}|[A-Z]{1,5}|\d{1,7})$/;

/** Masks known secrets in text that other programs wrote. The time that it takes does not grow with their number. */
export class Redactor {
  readonly #spellings = new Set<string>();
  /** The lengths of the spellings, by the hash of their first characters. This lets `redact` look them up directly. */
  readonly #lengths = new Map<number, Set<number>>();
  readonly #publicWords = new Set(["true", "false", "null"]);

  learn(secrets: Iterable<string>): void {
    for (const secret of secrets) {
      if (secret.length < SHORTEST_MASKED) continue;
      for (const spelling of [secret, ...fieldsOf(secret)].flatMap(spellingsOf)) {
        if (spelling.length < SHORTEST_MASKED) continue;
        this.#spellings.add(spelling);
        cached(this.#lengths, prefixHash(spelling, 0), () => new Set()).add(spelling.length);
      }
    }
  }

  /**
   * Leaves the words of names that every report shows, such as the stack's, unmasked. Masking such a word elsewhere
   * would hide nothing, and would tell the reader what the secret is.
   */
  exemptWordsOf(names: Iterable<string>): void {
    for (const name of names) {
      for (const word of name.split(/[^a-z\d]+/i)) {
        if (WORD.test(word)) this.#publicWords.add(word);
      }
    }
  }

  readonly redact = (text: string): string => {
    let masked = "";
    let maskedUpTo = 0;
    for (let start = 0; start + SHORTEST_MASKED <= text.length; start++) {
      // The search goes on within a secret, so that of two that overlap, neither is left partly showing.
      for (const length of this.#lengths.get(prefixHash(text, start)) ?? []) {
        if (!this.#isSecretAt(text, start, start + length)) continue;
        if (start >= maskedUpTo) masked += text.slice(maskedUpTo, start) + MASK;
        maskedUpTo = Math.max(maskedUpTo, start + length);
      }
    }
    return masked + text.slice(maskedUpTo);
  };

  #isSecretAt(text: string, start: number, end: number): boolean {
    const found = text.slice(start, end);
    if (end > text.length || !this.#spellings.has(found)) return false;
    if (!WORD.test(found)) return true;
    return !this.#publicWords.has(found) && standsAlone(text, start, end);
  }
}

function prefixHash(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + SHORTEST_MASKED; at++) hash = (hash * 131 + text.charCodeAt(at)) & 0x3fffffff;
  return hash;
}

/**
 * Text after which a new word can start. Besides punctuation, these count although they end in a letter or a digit:
 * `%3A`, `\n`, `\u003c`, a colour code, and a flag such as `-p`.
 */
const BEFORE_WORD = /(^|[^a-z\d]|%[\da-f]{2}|\\[nrt]|\\u[\da-f]{4}|\[[\d;]*m|\s-[a-z])$/i;

function standsAlone(text: string, start: number, end: number): boolean {
  const preceding = text.slice(Math.max(0, start - 16), start);
  return BEFORE_WORD.test(preceding) && !/[a-z\d]/i.test(text.charAt(end));
}

function fieldsOf(secret: string): string[] {
  const looksLikeJson = /^\s*[{[]/.test(secret);
  if (!looksLikeJson) return [];
  const fields = textsIn(parseJson(secret) ?? null).plain;
  return [...fields].filter(({ length }) => length >= SHORTEST_FIELD);
}

/** The forms in which a secret can appear in a message: as it is, escaped, or encoded. */
function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const query = new URLSearchParams({ q: secret }).toString().slice(2);
  const bytes = Buffer.from(secret);
  return [
    secret,
    json,
    // Go escapes other characters than JavaScript does, both in JSON and in URLs.
    json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
    query.replaceAll("%7E", "~").replaceAll("*", "%2A"),
    query,
    encodeURIComponent(bytes.toString()),
    bytes.toString("base64"),
    bytes.toString("base64url"),
    // The engine indents or prefixes each line of a message, so the lines of a key appear one by one.
    ...secret.split(/\r?\n/).map((line) => line.trim()),
  ];
}
