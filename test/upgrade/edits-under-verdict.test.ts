import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireProgramCommitted } from "../../src/upgrade/commit/edits-under-verdict.js";
import { commitAll } from "../support/git.mjs";
import { folderWith, openProgram } from "../support/program.js";

const FILES = {
  "infra/Pulumi.yaml": "name: web\nruntime: nodejs\n",
  "infra/Pulumi.dev.yaml": "",
  "infra/Pulumi.prod.yaml": "",
  "infra/package.json": "{}",
  "infra/index.ts": 'import "../shared/network.js"; read(join(__dirname, "policy.json"));',
  "infra/old.ts": "",
  "infra/policy.json": "",
  "shared/network.ts": "",
  "app/server.ts": "",
};

async function outcomeAfter(edit) {
  const root = folderWith(FILES);
  await commitAll(root);
  edit(root);
  const checking = requireProgramCommitted(await openProgram(join(root, "infra")), [
    join(root, "infra/Pulumi.dev.yaml"),
  ]);
  return checking.then(
    () => "accepted",
    ({ code }) => code,
  );
}

test.each([
  ["infra/index.ts", "usage"],
  ["infra/new.ts", "usage"],
  ["infra/policy.json", "usage"],
  ["infra/Pulumi.dev.yaml", "usage"],
  ["tsconfig.json", "usage"],
  ["shared/subnets.ts", "usage"],
  ["infra/Pulumi.prod.yaml", "accepted"],
  ["infra/report.json", "accepted"],
  ["app/server.ts", "accepted"],
])("with %s uncommitted, the outcome is %s", async (path, outcome) => {
  expect(await outcomeAfter((root) => writeFileSync(join(root, path), "// edited"))).toBe(outcome);
});

test("a deleted source file counts too", async () => {
  expect(await outcomeAfter((root) => rmSync(join(root, "infra/old.ts")))).toBe("usage");
});
