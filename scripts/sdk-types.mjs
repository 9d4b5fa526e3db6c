import { readFileSync } from "node:fs";
import semver from "semver";
import { parseAllDocuments } from "yaml";
import { LISTED_PROVIDERS, writeList } from "./sdk-lists.mjs";
import { sdkFiles, sdkReleases } from "./sdk-package.mjs";
import { removedTypes } from "./sdk-removed.mjs";
import { sdkResources } from "./sdk-resources.mjs";
import { withoutApiVersion } from "./sdk-tokens.mjs";

const MAJORS_COMPARED = 2;

for (const provider of process.argv.length > 2 ? process.argv.slice(2) : LISTED_PROVIDERS) {
  writeTypes(provider);
  console.log(`plans/types/${provider}*.json`);
}

function writeTypes(provider) {
  const releases = sdkReleases(provider);
  const releasesOf = (major) => releases.filter((release) => semver.major(release) === major);
  const known = new Set();
  const read = (version) => {
    const resources = sdkResources(provider, sdkFiles(provider, version));
    for (const token of resources.keys()) known.add(withoutApiVersion(token));
    return { version, resources };
  };

  const majors = plannedMajors(provider).filter((major) => releasesOf(major).length > 0);
  const newest = new Map(majors.map((major) => [major, read(releasesOf(major).at(-1))]));
  for (const major of majors.slice(-MAJORS_COMPARED)) {
    const [from, first, to] = [newest.get(major - 1), read(releasesOf(major)[0]), newest.get(major)];
    const head = { provider, from: from.version, first: first.version, to: to.version };
    writeList(`${provider}-${major}`, head, "removed", removedTypes({ from, first, to }));
  }
  writeList(provider, { provider }, "types", [...known].sort());
}

function plannedMajors(provider) {
  const { releases } = parseAllDocuments(readFileSync(new URL(`../plans/${provider}.yaml`, import.meta.url), "utf8"))
    .map((document) => document.toJS())
    .find(({ packaging }) => packaging === "pulumi");
  return [...new Set(releases.map((release) => semver.major(release)))].sort((a, b) => a - b);
}
