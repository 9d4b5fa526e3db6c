// A stand-in for an npm registry, serving packages that are made in memory.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import semver from "semver";
import { listen, sendJson } from "./loopback.mjs";

const BLOCK = 512;

function tarEntry(name, text) {
  const body = Buffer.from(text);
  const octal = (number, width) => `${number.toString(8).padStart(width - 1, "0")}\0`;
  const header = Buffer.alloc(BLOCK);
  header.write(`package/${name}`);
  // Mode, owner, group, size, time, a blank checksum, and the type of a plain file.
  header.write(`${octal(0o644, 8)}${octal(0, 8).repeat(2)}${octal(body.length, 12)}${octal(1e9, 12)}        0`, 100);
  header.write("ustar\x0000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte);
  header.write(octal(checksum, 7), 148);
  return Buffer.concat([header, body, Buffer.alloc((BLOCK - (body.length % BLOCK)) % BLOCK)]);
}

export async function startNpmRegistry() {
  const packages = new Map();
  const tarballs = new Map();

  const server = await listen((request, response) => {
    const path = decodeURIComponent(new URL(request.url, server.url).pathname.slice(1));
    if (registry.failWith) return sendJson(response, registry.failWith, { error: "the stand-in was told to fail" });
    if (tarballs.has(path)) return response.end(tarballs.get(path));
    const versions = packages.get(path);
    if (!versions) return sendJson(response, 404, { error: "not found" });
    const numbers = Object.keys(versions);
    sendJson(response, 200, {
      name: path,
      versions,
      "dist-tags": { latest: semver.maxSatisfying(numbers, "*") ?? numbers[0] },
      time: Object.fromEntries(numbers.map((number) => [number, "2024-01-01T00:00:00.000Z"])),
    });
  });

  const registry = {
    ...server,
    /** An HTTP status that every request gets, while it is set. */
    failWith: undefined,
    publish({ manifest, files }) {
      const { name, version } = manifest;
      const entries = Object.entries({ "package.json": JSON.stringify(manifest, null, 2), ...files });
      const tarball = gzipSync(Buffer.concat([...entries.map((entry) => tarEntry(...entry)), Buffer.alloc(2 * BLOCK)]));
      const path = `${name}/-/${name.split("/").pop()}-${version}.tgz`;
      const dist = {
        tarball: `${server.url}/${path}`,
        shasum: createHash("sha1").update(tarball).digest("hex"),
        integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}`,
      };
      tarballs.set(path, tarball);
      packages.set(name, { ...packages.get(name), [version]: { ...manifest, dist } });
    },
  };
  return registry;
}
