import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { compiledFileOf, readPlans, shippedPlanFiles } from "../dist/catalogue/plan-files.js";

for (const file of await shippedPlanFiles()) {
  const compiled = compiledFileOf(file);
  mkdirSync(dirname(compiled), { recursive: true });
  writeFileSync(compiled, JSON.stringify({ text: readFileSync(file, "utf8"), plans: await readPlans(file) }));
}
