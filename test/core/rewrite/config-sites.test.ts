import { expect, test } from "vitest";
import { shippedPlansFor } from "../../../src/catalogue/plan-files.js";
import { rulesFor } from "../../../src/core/rules/rules.js";
import { partConfigSites } from "../../../src/rewrite/command-notices.js";

test("a setting that the upgrade patches is no site, even if the patch's operations have conditions", async () => {
  const plugin = { name: "aws" };
  const bump = { plugin, from: "6.83.4", to: "7.48.0", rules: rulesFor(await shippedPlansFor("aws"), plugin) };
  const siteFor = (subject, line) => ({ file: "Pulumi.dev.yaml", line, reason: "It changes.", advice: "", subject });

  expect(partConfigSites([siteFor("assumeRole", 2), siteFor("endpoints", 4)], bump)).toEqual({
    remaining: [siteFor("endpoints", 4)],
    notices: [
      { kind: "source-edit", message: "Pulumi.dev.yaml:2: It changes. The upgrade edits this setting for you." },
    ],
  });
});
