import { renderCatalogue } from "./catalogue-page.mjs";
import { renderCommands } from "./commands-page.mjs";
import { renderFleetSchema } from "./fleet-schema.mjs";
import { renderPlanSchema } from "./plan-schema.mjs";

/** What `npm run generate` writes, by path from the repository's root. The generators read the build in dist/. */
export const GENERATED_FILES = [
  { path: "plans/plan.schema.json", render: renderPlanSchema },
  { path: "fleet.schema.json", render: renderFleetSchema },
  { path: "docs/catalogue.md", render: renderCatalogue },
  { path: "docs/commands.md", render: renderCommands },
];
