// The commonest set-up, from end to end: TypeScript on the real aws and awsx SDKs, Pulumi Cloud and GitHub Actions. Pulumi
// Cloud, GitHub and both plugins are stand-ins. docs/aws.md tells the same story.
import { expect, test } from "vitest";
import { cloudSandbox } from "../../support/backends.mjs";
import { commitAll } from "../../support/git.mjs";
import { gitHubFor } from "../../support/github.mjs";
import { deployStacks, openProject, providerVersions, resourceNamed } from "../../support/project.mjs";

const STACK = "my-org/my-project/prod";
const BEFORE = { aws: "6.83.4", awsx: "2.22.0" };
const AFTER = { aws: "7.48.0", awsx: "3.8.0" };
/** The version of aws that each release of awsx is built with. */
const PINNED = { "2.22.0": "6.66.3", "3.8.0": "7.38.0" };

const PROGRAM = `import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";

const jobs = new aws.sqs.Queue("jobs", { delaySeconds: 5 });
new awsx.ecr.Repository("images", { forceDelete: true });

export const queue = jobs.id;
`;

/** Like the real aws 7, the stand-in records a region when it reads a resource, and fails to update one that has none. */
const AWS_7 = [
  { versions: ">=7", set: { region: "eu-west-1" } },
  { versions: ">=7", method: "Diff", when: { path: "region", is: "absent" }, update: "region" },
  {
    versions: ">=7",
    method: "Update",
    preview: false,
    when: { path: "region", is: "absent" },
    fail: "an empty update",
  },
];

const packagesOf = (versions) => Object.entries(versions).map(([name, version]) => `@pulumi/${name}@${version}`);

/** awsx depends on these SDKs, so `pulumi install` wants their plugins, although the program never starts them. */
const DOCKER_SDKS = { "@pulumi/docker": "docker", "docker-classic": "docker", "@pulumi/docker-build": "docker-build" };

async function installSdks(box, versions) {
  await box.run("npm", "install", ...packagesOf(versions));
  for (const [sdk, plugin] of Object.entries(DOCKER_SDKS))
    box.installPlugin(plugin, box.installedVersion(sdk).replace(/^v/, ""));
}

test("a bot's bump from aws 6 to 7 is rehearsed, merged, upgraded and deployed", async () => {
  const aws = [BEFORE.aws, AFTER.aws, ...Object.values(PINNED)];
  const cloud = await cloudSandbox({ realRegistry: true, providers: { aws }, rules: AWS_7 });
  for (const [version, pinned] of Object.entries(PINNED)) {
    cloud.installComponentPlugin("awsx", version, { type: "aws:ecr/repository:Repository", version: pinned });
  }
  const box = { ...cloud, ...openProject(cloud, "project") };
  box.write("Pulumi.yaml", "name: my-project\nruntime: nodejs\n");
  box.write("package.json", { name: "my-project", dependencies: { "@pulumi/pulumi": "3.248.0" } });
  box.write("index.ts", PROGRAM);
  box.write(".gitignore", "node_modules\n");
  const installing = installSdks(box, BEFORE);
  await deployStacks(box, { stacks: [STACK], config: { "aws:region": "eu-west-1" }, deploy: false }, installing);
  const git = await commitAll(box.dir);
  await box.up();
  const idsOf = (state) => ["jobs", "images-child"].map((name) => resourceNamed(state, name).id);
  const before = await box.state();
  const github = gitHubFor(box);

  await git("switch", "--create", "renovate/pulumi");
  await installSdks(box, AFTER);
  await git("commit", "--all", "--message", "Update aws and awsx");
  box.clearCalls();
  const rehearsal = await github.runJob("rehearse", { event: "pull_request" });
  expect(rehearsal.code, rehearsal.log).toBe(0);
  expect(github.comments()).toMatchObject([
    { body: expect.stringMatching(/rehearsed: upgrade to aws 7\.48\.0, awsx 3\.8\.0/) },
  ]);
  expect(await box.state()).toEqual(before);

  await git("switch", "-");
  await git("merge", "renovate/pulumi");
  const deployment = await github.runJob("deploy", { event: "push" });
  expect([deployment.code, deployment.ran.at(-1)], deployment.log).toEqual([0, "Deploy"]);

  const after = await box.state();
  expect(providerVersions(after, "aws").sort()).toEqual([PINNED[AFTER.awsx], AFTER.aws]);
  expect([idsOf(after), box.writes()]).toEqual([idsOf(before), []]);
  expect(await git("status", "--porcelain")).toBe("");
});
