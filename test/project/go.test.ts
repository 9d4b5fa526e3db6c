import { expect, test } from "vitest";
import { withImports, withRequirements } from "../../src/project/runtimes/go/manifest.js";
import { folderWith, openProgram } from "../support/program.js";
import { SAVED } from "./saved.js";

const GCP = "github.com/pulumi/pulumi-gcp/sdk";
const VERSIONS = new Map([[GCP, "8.3.1"]]);

test.each(SAVED)("go.mod with %s changes only in the module", (_, save) => {
  const text = (module: string) =>
    save(`module example.com/web

require (
  // ${GCP}/v5 v5.0.0
  ${module} // é (pinned)
  github.com/pulumi/pulumi/sdk/v3 v3.100.0
)

require ${GCP}/v4 v4.0.0 // indirect
`);

  expect(withRequirements(text(`${GCP}/v6 v6.67.1`), VERSIONS)).toBe(text(`${GCP}/v8 v8.3.1`));
});

test.each(SAVED)("a source file with %s changes only in its imports", (_, save) => {
  const text = (major: string) =>
    save(`// A func that once used "${GCP}/v6/go/gcp".
package main

import "${GCP}${major}/go/gcp"
import (
  /* const */ gce "${GCP}${major}/go/gcp/compute"
  "${GCP}-extras/v6/go"
)

const docs = "${GCP}/v6/go/gcp"
`);

  expect([text("/v6"), text("")].map((source) => withImports(source, VERSIONS))).toEqual([text("/v8"), text("/v8")]);
});

test("the files are the module's own importers, and a replaced SDK is left to the user", async () => {
  const importer = `package main\nimport "${GCP}/v6/go/gcp"\n`;
  const folder = folderWith({
    "Pulumi.yaml": "name: web\nruntime: go\n",
    "go.mod": `module web\nrequire ${GCP}/v6 v6.67.1\nreplace ${GCP}/v6 => example.com/fork v6.0.0\n`,
    ...{ "main.go": importer, "plain.go": "package main\n", "tool/go.mod": "module tool\n", "tool/main.go": importer },
  });
  const program = await openProgram(folder);

  expect(await program.dependencies()).toMatchObject([{ provider: "gcp", version: "6.67.1", settled: true }]);
  expect((await program.files()).filter((file) => file.endsWith(".go"))).toEqual([`${folder}/main.go`]);
  await expect(program.setVersions([{ provider: "gcp", to: "8.3.1" }])).rejects.toThrow("has a replace directive");
});
