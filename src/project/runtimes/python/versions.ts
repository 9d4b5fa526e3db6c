import semver from "semver";

const PHASES = new Map([
  ["a", "alpha"],
  ["b", "beta"],
  ["rc", "rc"],
]);

/** A Python release as its plugin is numbered: `8.0.0a17` is `8.0.0-alpha.17`. */
export function fromPython(version: string): string | undefined {
  const [, major, minor = "0", patch = "0", phase, count] =
    /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:(a|b|rc)(\d+))?(?:\+\S+)?$/.exec(version) ?? [];
  const prerelease = phase ? `-${PHASES.get(phase)}.${count}` : "";
  return semver.valid(`${major}.${minor}.${patch}${prerelease}`) ?? undefined;
}

export function toPython(version: string): string {
  return version.replace(/-(a|b|rc)(?:lpha|eta)?\.(\d+)/, "$1$2");
}

/** Indexes take `pulumi_gcp`, `Pulumi.GCP` and `pulumi-gcp` for one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** Clauses in pip's or Poetry's notation, as ranges in npm's. Those that start with `!=` are `excluded`. */
function rangesOf(specifier: string): { required: string; excluded: string[] } {
  const clauses = [...specifier.matchAll(/(===|[<>=!~]=|[<>=^~])?\s*(\d[\w.*+]*)/g)].map(
    ([, operator = "", text = ""]) => {
      const version = fromPython(text) ?? text;
      if (operator === "~=")
        return text.split(".").length > 2 ? `~${version}` : `>=${version} ${Number.parseInt(text, 10)}.x`;
      return /^[~^]/.test(operator) ? operator + text : operator.replace(/^=+$/, "") + version;
    },
  );
  const excluded = clauses.filter((clause) => clause.startsWith("!=")).map((clause) => clause.slice(2));
  return { required: clauses.filter((clause) => !clause.startsWith("!=")).join(" "), excluded };
}

export function allows(specifier: string, version: string): boolean {
  const isIn = (range: string): boolean => semver.satisfies(version, range, { includePrerelease: true });
  return specifier
    .split(/\|\|?/)
    .map(rangesOf)
    .some(({ required, excluded }) => isIn(required) && !excluded.some(isIn));
}

/** `undefined` if the specifier has no lower bound. */
export function lowestAllowed(specifier: string): string | undefined {
  const { required } = rangesOf(specifier);
  const lowest = semver.validRange(required) ? semver.minVersion(required)?.version : undefined;
  return lowest === "0.0.0" ? undefined : lowest;
}

export function isExact(specifier: string): boolean {
  return /^={0,3}\s*\d[\w.+]*$/.test(specifier);
}
