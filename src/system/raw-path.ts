// A file's name is any bytes, and need not be UTF-8. Code that walks the user's folders holds paths in this form, so
// that such a name is neither mangled nor lost.

/** A path with one character for each byte. `node:path` works on it as usual. */
export type RawPath = string;

/** The encoding in which `node:fs` returns a name or a link's target as a `RawPath`. */
export const RAW = "latin1";

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString(RAW);
}

/** Decodes the path as UTF-8, for a message or for a comparison with an ordinary path. */
export function fromRaw(path: RawPath): string {
  return bytesOf(path).toString();
}

/** The form in which `node:fs` accepts the path. */
export function bytesOf(path: RawPath): Buffer {
  return Buffer.from(path, RAW);
}
