// The notices of the `rewrite` command. An upgrade has a preview and a state to show these things, and the command has neither.
import { groupBy } from "../core/collections.js";
import type { Notice } from "../core/report.js";
import { type ListedSite, sentences } from "../core/rewrite/messages.js";
import { crosses } from "../core/rules/rules.js";
import { namesInPath } from "../core/rules/source-operations.js";
import { providerType } from "../core/state/providers.js";
import { isOfType } from "../core/state/urn.js";
import { atMost, counted } from "../core/text.js";
import type { ListedPlace, Remarks } from "./job.js";
import type { SourceBump } from "./start-job.js";

const MAX_NAMED = 10;

export function remarksOn(result: Remarks, bump: SourceBump): Notice[] {
  return [
    ...advisoryNotices(result.advised),
    ...deprecationNotices(result.deprecatedTypes, bump),
    ...untracedNotices(result.untraced),
    ...moduleNotices(result.modulesAsValues),
  ];
}

export function unfollowedNotices(imports: readonly string[]): Notice[] {
  const names = atMost(MAX_NAMED, [...new Set(imports)].sort(), "import").join(", ");
  const message = `Not checked: these imports, whose source is not in the repository, and which may make resources too: ${names}.`;
  return imports.length > 0 ? [{ kind: "not-checked", message }] : [];
}

function advisoryNotices(advised: readonly ListedSite[]): Notice[] {
  return groupBy(advised, ({ reason }) => reason).map((same) => {
    const [{ reason, advice }] = same;
    return { kind: "advisory", message: `${placesOf(same)}: ${sentences(reason, advice)}` };
  });
}

function deprecationNotices(uses: readonly string[], { plugin, to }: SourceBump): Notice[] {
  if (uses.length === 0) return [];
  const byType = groupBy(uses, (type) => type).sort((a, b) => b.length - a.length);
  const types = byType.map((ofType) => `${ofType[0]} (${ofType.length})`);
  const count = counted(uses.length, "use");
  const named = atMost(MAX_NAMED, types, "type").join(", ");
  const message = `The program keeps ${count} of types that are deprecated in ${plugin.name} ${to}, and that a later major may remove: ${named}.`;
  return [{ kind: "deprecated", message }];
}

function untracedNotices(reads: readonly ListedSite[]): Notice[] {
  return groupBy(reads, ({ reason }) => reason).map((same) => {
    const [{ reason, advice }] = same;
    const message = `Not checked: what is read at ${placesOf(same)}, since its type could not be traced. It may be this: ${reason} ${advice}`;
    return { kind: "not-checked", message };
  });
}

function moduleNotices(places: readonly ListedPlace[]): Notice[] {
  const message = `Not checked: what the program takes from the SDK at ${placesOf(places)}, where it uses a whole module as a value. Run that code on the target.`;
  return places.length > 0 ? [{ kind: "not-checked", message }] : [];
}

/** Parts the sites in stack config into those that the upgrade's patches will edit, and those that are left to a person. */
export function partConfigSites(
  sites: readonly ListedSite[],
  bump: SourceBump,
): { remaining: ListedSite[]; notices: Notice[] } {
  const patched = settingsPatchedBy(bump);
  const isPatched = ({ subject = "" }: ListedSite): boolean => patched.includes(subject);
  const notices = sites.filter(isPatched).map(({ file, line, reason }): Notice => {
    return { kind: "source-edit", message: `${file}:${line}: ${reason} The upgrade edits this setting for you.` };
  });
  return { remaining: sites.filter((site) => !isPatched(site)), notices };
}

function settingsPatchedBy({ plugin, from, to, rules }: SourceBump): string[] {
  const patches = rules.patches.filter(
    ({ at, types }) => crosses(from, to, at) && isOfType(types, providerType(plugin.name)),
  );
  const operations = patches.flatMap((patch) => patch.operations);
  const paths = operations.flatMap(({ move, remove, convert }) => move?.from ?? (remove ?? convert)?.path ?? []);
  return paths.flatMap((path) => namesInPath(path).slice(0, 1));
}

function placesOf(places: readonly ListedPlace[]): string {
  const distinct = new Set(places.map(({ file, line }) => `${file}:${line}`));
  return atMost(MAX_NAMED, [...distinct], "place").join(", ");
}
