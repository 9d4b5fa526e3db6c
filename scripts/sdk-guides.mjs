import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";

const FOLDER = new URL("../plans/guides/", import.meta.url);

/** What can meet an item of a guide that has no rule. */
export const MECHANISMS = ["removed-type", "changed-property", "preview", "program-error", "no-effect"];

/** Each account of a migration guide in plans/guides/, or one provider's, in order of provider and major. */
export function shippedGuides(provider) {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith(".yaml") && (!provider || file.replace(/-\d+\.yaml$/, "") === provider))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((file) => ({ file, guide: parse(readFileSync(new URL(file, FOLDER), "utf8")) }));
}
