import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CommandLines } from "../../src/system/command-lines.js";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const ECHO = `#!/bin/sh\nprintf '%s\\0' "$@" \${KEY:+"$KEY" "$TOKEN"}\n`;

/** The words that the command gets when a shell runs the line. */
async function wordsOf(line: string, shell = "sh"): Promise<string[]> {
  const bin = folderWith({ "upgrade-stack": ECHO, pulumi: ECHO });
  for (const name of ["upgrade-stack", "pulumi"]) chmodSync(join(bin, name), 0o755);
  const { stdout } = await run(shell, ["-c", line], { env: { PATH: `${bin}:${process.env.PATH}`, OURS: "a b" } });
  return stdout.split("\0").slice(0, -1);
}

test.each([
  ['it\'s "my" $HOME; *', "sh"],
  ["~/`id` \\ \t é", "sh"],
  ["two\nlines", "bash"],
])("the path %j reaches the command whole", async (path, shell) => {
  const line = new CommandLines({ cwd: path, runsDir: `-${path}` }).rollback("--yes", "r1");

  expect(line).not.toMatch(/[\p{Cc}`]/u);
  expect(await wordsOf(line, shell)).toEqual(["rollback", "--yes", "r1", `--runs-dir=-${path}`, "--cwd", path]);
});

test("a fleet's variables are passed on by reference", async () => {
  const file = join(folderWith({ "it's": "hush\n" }), "it's");
  const line = new CommandLines({ variables: { KEY: { env: "OURS" }, TOKEN: { file } } }).history();

  expect(line).not.toContain("hush");
  expect(await wordsOf(line)).toEqual(["history", "a b", "hush"]);
});

test("each command gets the flags that it needs, and no others", () => {
  const commands = new CommandLines({ cwd: "/p", stacks: ["dev"], configFile: "c.yaml", runsDir: "r", file: "f.yaml" });

  expect(commands.forStack("dev").pulumi("refresh")).toBe(
    "pulumi refresh --stack dev --config-file /p/c.yaml --cwd /p",
  );
  expect(commands.pulumi(["cancel"], "prod")).toBe("pulumi cancel --stack prod --cwd /p");
  expect(commands.pulumi(["stack", "ls"])).toBe("pulumi stack ls --cwd /p");
  expect(commands.rollback("--stack", "dev")).toBe("upgrade-stack rollback --stack dev --runs-dir r --cwd /p");
  expect(commands.fleet("approve", "live")).toBe(
    "upgrade-stack fleet approve live --file f.yaml --runs-dir r --cwd /p",
  );
});

test("a tool that was run from a project's packages is named by its path", () => {
  const { argv } = process;
  onTestFinished(() => void Object.assign(process, { argv }));
  process.argv = ["node", join(process.cwd(), "node_modules/.bin/upgrade-stack")];

  expect(new CommandLines().history()).toBe("node_modules/.bin/upgrade-stack history");
});
