import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { upgradeProject } from "../../../dist/index.js";
import { ONE_HOP } from "../../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions, sandbox } from "../../support/sandbox.mjs";

test.each([OLDEST_CLI, NEWEST_CLI])(
  "a language host that is killed as CLI %s starts it fails the run, and is no anomaly",
  async (cli) => {
    const box = await sandbox({ providers: ONE_HOP, cli });
    box.useEnv();
    // A host on PATH takes the place of the installed one, from the confirming preview on.
    const dying = join(box.bin, "pulumi-language-nodejs");
    const approve = () => {
      writeFileSync(dying, "#!/bin/sh\nkill -KILL $$\n", { mode: 0o755 });
      return true;
    };

    const report = await upgradeProject({ cwd: box.dir, targets: [{ provider: "acme", to: "2.0.0" }], approve });

    rmSync(dying);
    expect([report.status, report.stacks[0].anomalies]).toEqual(["failed", []]);
    expect(report.error?.hint).toContain("killed");
    expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);
  },
);
