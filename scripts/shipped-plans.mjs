import { readdirSync, readFileSync } from "node:fs";
import { parsePlans } from "../dist/core/rules/plan.js";

const FOLDER = new URL("../plans/", import.meta.url);

/** Each plan in plans/, with its file's name and text, in order of provider. */
export function shippedPlans() {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) => {
      const text = readFileSync(new URL(file, FOLDER), "utf8");
      return parsePlans(text, file).map((plan) => ({ file, text, plan }));
    })
    .sort((a, b) => a.plan.provider.localeCompare(b.plan.provider, "en"));
}
