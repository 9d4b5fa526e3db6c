/** A path with one character for each byte, since a file's name need not be UTF-8. `node:path` works on it as usual. */
export type RawPath = string;

export const RAW = "latin1";

export const toRaw = (path: string): RawPath => Buffer.from(path).toString(RAW);

/** For people. */
export const fromRaw = (path: RawPath): string => bytesOf(path).toString();

/** For `node:fs`. */
export const bytesOf = (path: RawPath): Buffer => Buffer.from(path, RAW);

const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "EINVAL", "ENAMETOOLONG"];

/** What has just vanished, or what this user cannot read, the program could not read either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (OUT_OF_REACH.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
