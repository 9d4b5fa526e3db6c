import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import semver from "semver";

const CACHE = join(tmpdir(), "upgrade-stack-sdks");
const BLOCK = 512;

const npm = (args, cwd) => execFileSync("npm", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26 });

/** The releases of a provider's Node SDK that the registry lists, oldest first. */
export function sdkReleases(provider) {
  const versions = JSON.parse(npm(["view", `@pulumi/${provider}`, "versions", "--json"]));
  return semver.sort(versions.filter((version) => !semver.prerelease(version)));
}

/** The files of a provider's Node SDK, as a map from path to bytes. Nothing is unpacked to disk, and nothing is run. */
export function sdkFiles(provider, version) {
  const tar = gunzipSync(readFileSync(tarball(provider, version)));
  const files = new Map();
  let longPath;
  for (let at = 0; tar[at]; ) {
    const field = (offset, length) => tar.toString("utf8", at + offset, at + offset + length).split("\0")[0];
    const [name, size, kind, prefix] = [field(0, 100), parseInt(field(124, 12), 8), field(156, 1), field(345, 155)];
    const body = tar.subarray(at + BLOCK, at + BLOCK + size);
    const path = longPath ?? (prefix ? `${prefix}/${name}` : name);
    if (kind === "0") files.set(path.replace(/^package\//, ""), body);
    // An extended header holds the next entry's path, if that is too long for the fields above.
    longPath = kind === "x" ? /^\d+ path=(.*)$/m.exec(body.toString())?.[1] : undefined;
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return files;
}

function tarball(provider, version) {
  const name = `pulumi-${provider}-${version}.tgz`;
  const cached = join(CACHE, name);
  if (existsSync(cached)) return cached;

  // The download has a folder of its own, so that an interrupted one leaves no half file in the cache.
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, "download-"));
  try {
    npm(["pack", "--ignore-scripts", "--loglevel=error", `@pulumi/${provider}@${version}`], folder);
    renameSync(join(folder, name), cached);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return cached;
}
