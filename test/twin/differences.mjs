// A difference between the twins is `{ urn, what, isSerious }`. No notice excuses a serious one.
import { RENAMED } from "./scenes.mjs";

const LISTING_CAUSES = ["drift", "allowance"];
const LISTING_NOTICES = ["not-refreshed", "kept", "recorded", "output-removed", "provider", "version", "not-checked"];

export const minor = (urn, what) => ({ urn, what, isSerious: false });
export const serious = (urn, what) => ({ urn, what, isSerious: true });

export const withoutRenames = (text) => text.replaceAll(RENAMED, "");
export const nameOf = (urn) => urn.split("::").at(-1);

/** The differences that the report does not list. */
export function unlisted(differences, report) {
  const [{ pendingChanges, notices }] = report.stacks;
  const urnsOf = (entries) => entries.flatMap(({ urn }) => (urn ? [withoutRenames(urn)] : []));
  const pending = urnsOf(pendingChanges.filter(({ because }) => LISTING_CAUSES.includes(because)));
  const noticed = urnsOf(notices.filter(({ kind }) => LISTING_NOTICES.includes(kind)));
  return differences.filter(({ urn, isSerious }) => !pending.includes(urn) && (isSerious || !noticed.includes(urn)));
}
