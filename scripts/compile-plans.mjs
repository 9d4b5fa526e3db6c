import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readPlans } from "../dist/catalogue/plan-files.js";
import { compiledFileOf, shippedPlanFiles } from "../dist/catalogue/shipped-plans.js";

for (const file of await shippedPlanFiles()) {
  const compiled = compiledFileOf(file);
  mkdirSync(dirname(compiled), { recursive: true });
  writeFileSync(compiled, JSON.stringify({ text: readFileSync(file, "utf8"), plans: await readPlans(file) }));
}
