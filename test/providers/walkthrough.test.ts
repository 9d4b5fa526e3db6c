// Does what docs/walkthrough.md says, on the real Kubernetes provider, and holds each output against the page.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../support/environment.mjs";
import { commitAll, GIT_ENV } from "../support/git.mjs";
import { deployStacks, openProject } from "../support/project.mjs";
import { startCluster } from "../support/servers.mjs";
import { addPackage, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

function blocksIn(page) {
  const blocks = readFileSync(join(checkout, page), "utf8").matchAll(/^```(yaml|diff|console)\n(.*?)^```/gms);
  return [...blocks].map(([, language, text]) => ({ language, text }));
}

function commandsIn({ text }) {
  const commands = text.split(/^\$ /m).slice(1);
  return commands.map((each) => ({ line: each.split("\n")[0], shown: each.slice(each.indexOf("\n") + 1) }));
}

/** A run's id differs each time, and `…` stands for what the page leaves out. */
function patternOf(shown) {
  const escaped = shown.trimEnd().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const id = String.raw`\d{8}-\d{6}-[0-9a-f]{4}`;
  return new RegExp(`^${escaped.replace(new RegExp(id, "g"), id).replace(/ *…\n?/g, "[^]*")}\\s*$`);
}

function sideOf(diff, otherSign) {
  const lines = diff.split("\n").filter((line) => !line.startsWith(otherSign));
  return lines.map((line) => line.slice(1)).join("\n");
}

test("the walk-through and the README show what the tool prints", async () => {
  const [program, ...steps] = blocksIn("docs/walkthrough.md");
  const box = await emptyBridgedSandbox("kubernetes");
  const { kubeconfig } = await startCluster(box);
  Object.assign(box.env, GIT_ENV);
  const project = openProject(box, "shop");
  project.write("Pulumi.yaml", program.text);
  await addPackage(project, "kubernetes", "1.13.3");
  // That has printed the file anew, in a layout of its own.
  project.write("Pulumi.yaml", program.text + /^packages:.*/ms.exec(project.read("Pulumi.yaml"))[0]);
  await deployStacks(project, { config: { "kubernetes:configPath": kubeconfig } });
  await commitAll(project.dir);
  const before = await project.state();

  const printed = [];
  let code;
  for (const step of steps) {
    if (step.language === "diff") {
      expect(project.read("Pulumi.yaml")).toContain(sideOf(step.text, "+"));
      project.write("Pulumi.yaml", project.read("Pulumi.yaml").replace(sideOf(step.text, "+"), sideOf(step.text, "-")));
    }
    for (const { line, shown } of step.language === "console" ? commandsIn(step) : []) {
      const [command, ...words] = line.split(" ");
      const result =
        command === "upgrade-stack"
          ? await project.cli(...words)
          : await project.run("sh", "-c", `(exit ${code}); ${line}`);
      code = result.code;
      expect.soft(result.stdout, `${line}\n${result.stdout}${result.stderr}`).toMatch(patternOf(shown));
      printed.push({ line, stdout: result.stdout });
    }
  }

  const idsOf = (state) => state.deployment.resources.map(({ urn, id }) => [urn, id]);
  expect(idsOf(await project.state())).toEqual(idsOf(before));
  const [transcript] = blocksIn("README.md").flatMap(commandsIn);
  expect(printed.find(({ line }) => line === transcript.line).stdout).toMatch(patternOf(transcript.shown));
});
