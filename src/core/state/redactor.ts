import { MASK } from "./secrets.js";

/** Shorter secrets, such as "yes" or "1", would mask ordinary words and hide nothing. */
const SHORTEST_MASKED = 4;

/** Masks known secrets in text that other programs wrote. */
export class Redactor {
  readonly #spellings = new Set<string>();

  learn(secrets: Iterable<string>): void {
    for (const secret of secrets) {
      const spellings = [
        secret,
        JSON.stringify(secret).slice(1, -1),
        new URLSearchParams({ q: secret }).toString().slice(2),
        Buffer.from(secret).toString("base64"),
        // The engine indents or prefixes each line of a message, which parts the lines of a key.
        ...secret.split(/\r?\n/).map((line) => line.trim()),
      ];
      if (secret.length < SHORTEST_MASKED) continue;
      for (const spelling of spellings) if (spelling.length >= SHORTEST_MASKED) this.#spellings.add(spelling);
    }
  }

  redact(text: string): string {
    // Longest first, so that a secret within another cannot leave the rest showing.
    const found = [...this.#spellings].filter((secret) => text.includes(secret)).sort((a, b) => b.length - a.length);
    return found.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }
}
