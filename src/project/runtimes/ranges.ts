import semver from "semver";

/** One clause of a range, in the notation of npm, pip or Poetry: an operator, a release, and wildcards or a suffix. */
const CLAUSE = /(===|[<>=!~]=|[<>=^~])?(\s*v?)(\d+(?:\.\d+)*)((?:\.[x*])+|[-+.a-z][\w.+-]*)?/gi;

/**
 * The same style of range around another version: `~6.1.0` gives `~8.3.1`, `6.x` gives `8.x`, and `>=6.0.0,<7.0.0`
 * gives `>=8.3.1,<9.0.0`. `spelling` is the version in the package manager's own notation.
 */
export function moveRange(range: string, version: string, spelling: string = version): string {
  const { major, minor, patch, prerelease } = new semver.SemVer(version);
  const target = [major, minor, patch];
  return range.replace(CLAUSE, (clause, operator = "", gap: string, release: string, suffix = "") => {
    const numbers = release.split(".").map(Number);
    if (operator === "!=") return clause;
    if (operator === "<") return operator + gap + upperBound(numbers, target).join(".");
    // `>` would exclude the target itself.
    const prefix = (operator === ">" ? ">=" : operator) + gap;
    if (numbers.length >= 3 || prerelease.length > 0) return prefix + spelling;
    const wildcards = /^\.[x*]/i.test(suffix) ? suffix : "";
    return prefix + target.slice(0, numbers.length).join(".") + wildcards;
  });
}

/** A bound above the target that is as tight as the old one: the next major for `<7.0.0`, the next minor for `<6.5`. */
function upperBound(oldBound: readonly number[], target: readonly number[]): number[] {
  const lastNonZero = oldBound.findLastIndex((number) => number !== 0);
  const raisedPlace = Math.max(0, lastNonZero);
  return oldBound.map((_, place) => {
    const number = target[place] ?? 0;
    if (place < raisedPlace) return number;
    return place === raisedPlace ? number + 1 : 0;
  });
}
