import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "../core/collections.js";
import { parseJson } from "../core/json.js";
import type { Schema } from "../core/state/schema.js";
import { readIfPresent, replaceFile } from "../system/files.js";

/** Raise this when the compact form of a schema changes. */
const FORMAT = 1;

/** A release's schema never changes, and fetching one can mean reading 90 MB. */
export class SchemaCache {
  readonly #loaded = new Map<string, Promise<Schema | undefined>>();

  constructor(private readonly folder: string) {}

  get(key: string, fetch: () => Promise<Schema | undefined>): Promise<Schema | undefined> {
    const file = join(this.folder, `${encodeURIComponent(key)}.${FORMAT}.json`);
    return cached(this.#loaded, key, () => this.#load(file, fetch));
  }

  async #load(file: string, fetch: () => Promise<Schema | undefined>): Promise<Schema | undefined> {
    const stored = parseJson((await readIfPresent(file)) ?? "");
    if (stored) return stored as unknown as Schema;
    const schema = await fetch();
    if (!schema) return undefined;
    await mkdir(this.folder, { recursive: true })
      .then(() => replaceFile(file, JSON.stringify(schema)))
      // A read-only Pulumi home only makes the next run slower.
      .catch(() => {});
    return schema;
  }
}
