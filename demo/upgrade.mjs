// Shows a plain bump of @pulumi/gcp failing, and upgrade-stack making the same move, on a copy of the example.
import colors from "picocolors";
import { deployGcpExample, EXAMPLE } from "../test/support/gcp-example.mjs";
import { heading, perform } from "./stage.mjs";

const FAULT = "missing expected {";
// Commands stay in this process group, so Ctrl-C reaches them.
const onScreen = { stdio: "inherit", detached: false };

const prompt = (command) => console.log(colors.cyan(`$ ${command}`));

async function installGcp(project, version) {
  prompt(`npm install @pulumi/gcp@${version}`);
  await project.run("npm", "install", `@pulumi/gcp@${version}`, { cwd: EXAMPLE });
}

async function demo(environment) {
  console.log(
    "The Pulumi CLI and the @pulumi/gcp SDKs are real. The gcp plugin is a stand-in that imitates two known faults,\n" +
      "so no cloud account is needed. Everything happens in a temporary folder, on a local backend.",
  );

  heading("1. Deploy the example on @pulumi/gcp 6.67.1");
  const project = await deployGcpExample(environment);
  const version = (await project.pulumi("version")).stdout.trim();
  console.log(`Pulumi ${version} created a forwarding rule and a labelled instance template.`);

  heading("2. Try a plain bump to 8.3.1");
  await installGcp(project, "8.3.1");
  prompt("pulumi preview");
  const { stdout, stderr } = await project.pulumi("preview", "--suppress-progress", { check: false });
  console.log(`${stdout}${stderr}`.trimEnd());
  if (!`${stdout}${stderr}`.includes(FAULT)) throw new Error(`The preview should have failed with "${FAULT}".`);

  heading("3. Undo the bump, and let upgrade-stack make it");
  await installGcp(project, "6.67.1");
  const words = ["--provider", "gcp", "--to", "8.3.1", "--yes"];
  prompt(`upgrade-stack ${words.join(" ")}`);
  const { code } = await project.cli(...words, onScreen);
  if (code !== 0) throw new Error(`upgrade-stack exited with ${code}.`);

  heading("4. Check the result");
  prompt("pulumi preview --expect-no-changes");
  await project.pulumi("preview", "--expect-no-changes", "--suppress-progress", onScreen);
  const installed = project.installedVersion("@pulumi/gcp", EXAMPLE);
  const writes = environment.writes().length;
  console.log(`\nThe project is on @pulumi/gcp ${installed}. Creates, updates and deletes on the way: ${writes}.`);
}

await perform(demo, { realRegistry: true });
