import { addTo } from "../../core/collections.js";
import { fromPython, normalName } from "../runtimes/python/versions.js";

/** The versions of each package in uv.lock or poetry.lock. Both tools open an entry with its name and version. */
export function lockedVersions(text: string): Map<string, string[]> {
  const versions = new Map<string, string[]>();
  for (const [, name = "", given = ""] of text.matchAll(/^\[\[package\]\]\s+name = "(.+)"\s+version = "(.+)"/gm)) {
    const version = fromPython(given);
    if (version) addTo(versions, normalName(name), version);
  }
  return versions;
}
