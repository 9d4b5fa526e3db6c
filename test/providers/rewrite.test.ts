// A whole run with --rewrite on the real YAML host. The provider's plugin is a stand-in.
import { test } from "vitest";
import { CLOUDFLARE, expectRewrittenAndUndone, RECORD } from "../support/rewritten-run.mjs";
import { yamlSandbox } from "../support/yaml-sandbox.mjs";

const program = `resources:
  www:
    type: ${RECORD}
    properties:
      zoneId: z
      name: www
      type: A
      value: 192.0.2.1 # the origin
      ttl: 60
    options:
      version: 5.49.1
`;

test("YAML: one file is the source and pins the version, and a rollback takes both edits back", async () => {
  const box = await yamlSandbox({ ...CLOUDFLARE, program });
  const rewritten = box.read("Pulumi.yaml").replace("value:", "content:").replace("5.49.1", "6.22.1");

  await expectRewrittenAndUndone(box, "Pulumi.yaml", rewritten);
});
