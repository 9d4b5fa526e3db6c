import { expect, test } from "vitest";
import { brief, ONE_HOP, TO_2 } from "../support/reports.mjs";
import { resourceNamed, sandbox } from "../support/sandbox.mjs";

test("the user's variables do not steer the tool's commands, nor the tool's the user's providers", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      new acme.Widget("web", { size: 1 });
      require("node:fs").appendFileSync(process.env.SEEN ?? "/dev/null", process.env.PULUMI_BACKEND_URL + "\\n");`,
  });
  const env = {
    PULUMI_OPTION_EXCLUDE: resourceNamed(await box.state(), "web").urn,
    PULUMI_OPTION_EXPECT_NO_CHANGES: "true",
    PULUMI_OPTION_SHOW_SECRETS: "true",
    PULUMI_OPTION_FILE: "nowhere.json",
    SEEN: `${box.root}/seen`,
  };

  box.setRules([{ versions: "2.0.0", replace: "size" }]);
  const blocked = await box.cli(...TO_2, "--dry-run", "--json", { env });
  expect([blocked.code, brief(blocked.json.stacks[0].anomalies)], blocked.stdout).toEqual([7, ["replace web size"]]);

  box.setRules([]);
  expect((await box.cli(...TO_2, "--yes", "--json", { env })).json.status).toBe("upgraded");
  const seen = [...box.calls().map(({ backendUrl }) => `${backendUrl}`), ...box.read(env.SEEN).trim().split("\n")];
  expect(new Set(seen)).toEqual(new Set(["undefined", box.backendUrl]));
});
