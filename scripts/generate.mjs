import { writeFileSync } from "node:fs";
import { GENERATED_FILES } from "./generated-files.mjs";

for (const { path, render } of GENERATED_FILES) {
  writeFileSync(new URL(`../${path}`, import.meta.url), await render());
  console.log(path);
}
