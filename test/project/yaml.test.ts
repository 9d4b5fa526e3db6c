import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, openProgram } from "../support/program.js";
import { SAVED } from "./saved.js";

test.each(SAVED.filter(([name]) => name !== "tabs"))(
  "Pulumi.yaml with %s changes only in the versions",
  async (_, save) => {
    const text = (gcp: string, google: string) =>
      save(`name: web # é, on 6.67.1
runtime: yaml
packages:
  google: { source: terraform-provider, version: 0.14.0, parameters: [hashicorp/google, "${google}"] }
resources:
  bucket:
    type: gcp:storage:Bucket
    properties: { version: 6.67.1 }
    options: &pinned
      version: v${gcp}
  topic:
    type: gcp:pubsub:Topic
    options: *pinned
  name:
    type: random:RandomPet
    options: { version: 6.67.1 }
`);
    const folder = folderWith({ "Pulumi.yaml": text("6.67.1", "4.84.0") });

    await (await openProgram(folder)).setVersions([
      { provider: "gcp", to: "8.3.1" },
      { provider: "google", to: "6.4.0" },
    ]);

    expect(readFileSync(join(folder, "Pulumi.yaml"), "utf8")).toBe(text("8.3.1", "6.4.0"));
  },
);
