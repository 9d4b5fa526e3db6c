import semver from "semver";

const PHASES = new Map([
  ["a", "alpha"],
  ["b", "beta"],
  ["rc", "rc"],
]);

const PYTHON_VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:(a|b|rc)(\d+))?(?:\+\S+)?$/;

/** A Python release as its plugin is numbered: `8.0.0a17` is `8.0.0-alpha.17`. */
export function fromPython(version: string): string | undefined {
  const match = PYTHON_VERSION.exec(version);
  if (!match) return undefined;
  const [, major, minor, patch, phase, count] = match;
  const prerelease = phase ? `-${PHASES.get(phase)}.${count}` : "";
  return semver.valid(`${major}.${minor ?? 0}.${patch ?? 0}${prerelease}`) ?? undefined;
}

export function toPython(version: string): string {
  return version.replace(/-(a|b|rc)(?:lpha|eta)?\.(\d+)/, "$1$2");
}

/** Indexes take `pulumi_gcp`, `Pulumi.GCP` and `pulumi-gcp` for one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** Translates a specifier in pip's or Poetry's notation to ranges in npm's. Its `!=` clauses become `excluded`. */
function rangesOf(specifier: string): { required: string; excluded: string[] } {
  const required: string[] = [];
  const excluded: string[] = [];
  for (const clause of specifier.matchAll(/(===|[<>=!~]=|[<>=^~])?\s*(\d[\w.*+]*)/g)) {
    const [, operator = "", release = ""] = clause;
    if (operator === "!=") excluded.push(toNpmRange("==", release));
    else required.push(toNpmRange(operator, release));
  }
  return { required: required.join(" "), excluded };
}

function toNpmRange(operator: string, release: string): string {
  if (operator === "^" || operator === "~") return operator + release;
  const version = fromPython(release) ?? release;
  if (operator.startsWith("=")) return version;
  if (operator !== "~=") return operator + version;
  // `~=6.1.2` allows later patches, and `~=6.1` later minors.
  const hasPatch = release.split(".").length > 2;
  return hasPatch ? `~${version}` : `>=${version} ${Number.parseInt(release, 10)}.x`;
}

export function allows(specifier: string, version: string): boolean {
  const isIn = (range: string): boolean => semver.satisfies(version, range, { includePrerelease: true });
  const alternatives = specifier.split(/\|\|?/).map(rangesOf);
  return alternatives.some(({ required, excluded }) => isIn(required) && !excluded.some(isIn));
}

/** Returns `undefined` if the specifier has no lower bound. */
export function lowestAllowed(specifier: string): string | undefined {
  const { required } = rangesOf(specifier);
  const lowest = semver.validRange(required) ? semver.minVersion(required)?.version : undefined;
  return lowest === "0.0.0" ? undefined : lowest;
}

export function isExact(specifier: string): boolean {
  return /^={0,3}\s*\d[\w.+]*$/.test(specifier);
}
