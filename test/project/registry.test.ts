import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, openProgram } from "../support/program.js";

const time = { created: "2020-01-01T00:00:00Z", "1.0.0": "2024-01-01T00:00:00Z", "2.0.0": "2025-01-01T00:00:00Z" };
const versions = ["1.0.0", "2.0.0"];

test.each([
  ["as they are", { time, versions }],
  ["in a list, as npm 12 gives them", { time: [time], versions: [versions] }],
])("releases and their dates are read %s", async (_, answers) => {
  const root = folderWith({
    ...answers,
    "Pulumi.yaml": "name: web\nruntime: nodejs\n",
    "bin/npm": '#!/bin/sh\nfor field; do :; done\ncat "$field"\n',
  });
  chmodSync(join(root, "bin/npm"), 0o755);
  vi.stubEnv("PATH", `${root}/bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const program = await openProgram(root);

  expect(await program.published("acme")).toEqual(versions);
  expect(await program.releaseDates("acme")).toEqual({ "1.0.0": Date.UTC(2024, 0), "2.0.0": Date.UTC(2025, 0) });
});
