// Deploys several projects on the stand-in provider `acme`. It needs no test runner: the demo and benchmark use it too.
import { stringify } from "yaml";
import { deployStacks, openProject } from "./project.mjs";
import { sdkPackage } from "./stand-ins/fixture-packages.mjs";

export function releaseAcme(environment, version) {
  environment.installPlugin("acme", version);
  environment.registry.publish(sdkPackage("acme", version));
}

/** A program with one widget. It `reads` the stack of the same name in another project. */
export function widgetProgram(widget, { reads, size = "1" } = {}) {
  const reference = `new pulumi.StackReference("organization/${reads}/" + pulumi.getStack()).getOutput("id")`;
  return [
    'const pulumi = require("@pulumi/pulumi");',
    'const acme = require("@pulumi/acme");',
    `exports.id = new acme.Widget("${widget}", { size: ${size}${reads ? `, parent: ${reference}` : ""} }).id;`,
    "",
  ].join("\n");
}

/** Deploys `{ name: { program, stacks } }` in order, under `folder`, on acme 1.0.0. Returns the projects by name. */
export async function deployFleet(environment, folder, definitions) {
  const projects = {};
  for (const [name, { program, stacks }] of Object.entries(definitions)) {
    const project = openProject(environment, `${folder}/${name}`);
    project.write("Pulumi.yaml", stringify({ name, runtime: { name: "nodejs", options: { typescript: false } } }));
    project.write("package.json", { name, private: true, main: "index.js" });
    project.write("index.js", program);
    await deployStacks(project, { stacks }, project.run("npm", "install", "@pulumi/acme@1.0.0"));
    projects[name] = project;
  }
  return projects;
}
