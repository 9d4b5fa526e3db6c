// A TypeScript program on the real tls provider, behind the real bridge. The SDK's generator is a stand-in.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { deployStacks, openProject, resourceNamed } from "../../support/project.mjs";
import { upgradeTo } from "../../support/reports.mjs";
import { TSCONFIG } from "../../support/sandbox.mjs";
import { BRIDGE } from "../../support/toolchain/providers.mjs";
import { addressOf, emptyBridgedSandbox } from "../../support/yaml-sandbox.mjs";

const PROJECT = `name: certificates
runtime: nodejs
packages:
  tls:
    source: terraform-provider
    version: ${BRIDGE}
    parameters: [${addressOf("tls")}, 3.1.0]
`;

const PROGRAM = `import * as tls from "@pulumi/tls";

const key = new tls.PrivateKey("key", { algorithm: "ECDSA", ecdsaCurve: "P256" });
new tls.CertRequest("request", {
  keyAlgorithm: "ECDSA",
  privateKeyPem: key.privateKeyPem,
  subjects: [{ commonName: "example.com" }],
});
`;

test("the program is rewritten from the SDKs that are generated for the two versions", async () => {
  const box = await emptyBridgedSandbox("tls");
  const project = openProject(box, "project");
  project.write("Pulumi.yaml", PROJECT);
  project.write("package.json", { name: "certificates", dependencies: { "@pulumi/tls": "file:sdks/tls" } });
  project.write("tsconfig.json", TSCONFIG);
  project.write("index.ts", PROGRAM);
  const source = [`terraform-provider@${BRIDGE}`, addressOf("tls"), "3.1.0"];
  await project.pulumi("package", "gen-sdk", "--local", "--language", "nodejs", "--out", box.tmp, ...source);
  cpSync(join(box.tmp, "nodejs"), join(project.dir, "sdks", "tls"), { recursive: true });
  await deployStacks(project, {}, project.run("npm", "install"));
  const { certRequestPem } = resourceNamed(await project.state(), "request").outputs;

  const { status, json, stdout } = await upgradeTo("tls", "4.0.6", "PRIVATE KEY")(project, "--rewrite", "--yes");

  expect([status, json.notices], stdout).toEqual(["upgraded", []]);
  expect(project.read("index.ts")).toBe(PROGRAM.replace('  keyAlgorithm: "ECDSA",\n', ""));
  await project.pulumi("up", "--yes", "--skip-preview", "--refresh");
  expect(resourceNamed(await project.state(), "request").outputs.certRequestPem).toEqual(certRequestPem);
});
