// Does what docs/walkthrough.md says, on the real Kubernetes provider, and holds each output against the page.
import { expect, test } from "vitest";
import { commitAll, GIT_ENV } from "../support/git.mjs";
import { deployStacks, openProject } from "../support/project.mjs";
import { startCluster } from "../support/servers.mjs";
import { installLauncher } from "../support/shims.mjs";
import { blocksIn, patternOf, transcriptOf } from "../support/transcripts.mjs";
import { addPackage, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

function sideOf(diff, otherSign) {
  const lines = diff.split("\n").filter((line) => !line.startsWith(otherSign));
  return lines.map((line) => line.slice(1)).join("\n");
}

const idsOf = (state) => state.deployment.resources.map(({ urn, id }) => [urn, id]);

test("the walk-through and the README show what the tool prints", async () => {
  const [program, ...steps] = blocksIn("docs/walkthrough.md");
  const box = await emptyBridgedSandbox("kubernetes");
  const { kubeconfig } = await startCluster(box);
  Object.assign(box.env, GIT_ENV);
  installLauncher(box);
  const project = openProject(box, "shop");
  project.write("Pulumi.yaml", program.text);
  await addPackage(project, "kubernetes", "1.13.3");
  // That has printed the file anew, in a layout of its own.
  project.write("Pulumi.yaml", program.text + /^packages:.*/ms.exec(project.read("Pulumi.yaml"))[0]);
  await deployStacks(project, { config: { "kubernetes:configPath": kubeconfig } });
  await commitAll(project.dir);
  const before = await project.state();

  const printed = [];
  let code = 0;
  for (const step of steps) {
    if (step.language === "diff") {
      expect(project.read("Pulumi.yaml")).toContain(sideOf(step.text, "+"));
      project.write("Pulumi.yaml", project.read("Pulumi.yaml").replace(sideOf(step.text, "+"), sideOf(step.text, "-")));
    }
    for (const { line, shown } of step.language === "console" ? transcriptOf(step) : []) {
      const result = await project.run("sh", "-c", `(exit ${code}); ${line}`, { check: false });
      code = result.code;
      expect.soft(result.stdout, `${line}\n${result.stdout}${result.stderr}`).toMatch(patternOf(shown));
      printed.push({ line, stdout: result.stdout });
      if (line.startsWith("upgrade-stack rollback")) expect(idsOf(await project.state())).toEqual(idsOf(before));
    }
  }

  const [transcript] = blocksIn("README.md").flatMap(transcriptOf);
  expect(printed.find(({ line }) => line === transcript.line).stdout).toMatch(patternOf(transcript.shown));
});
