// A worker's Pulumi installation, with one project whose folders are saved and put back.
// Both twins take turns at the same path, so that no difference comes from where they are.
import { createDecipheriv } from "node:crypto";
import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { createEnvironment } from "../support/environment.mjs";
import { GIT_ENV } from "../support/git.mjs";
import { openProject } from "../support/project.mjs";
import { componentPackage, sdkPackage } from "../support/stand-ins/fixture-packages.mjs";
import values from "../support/stand-ins/values.cjs";
import { schemaOf } from "./program.mjs";

const PROJECT_FILES = {
  "Pulumi.yaml": "name: twin\nruntime:\n  name: nodejs\n  options:\n    typescript: false\n",
  "package.json": { name: "twin", private: true, main: "index.js" },
  ".gitignore": "node_modules\n",
};

const INSTALLED = ["package.json", "package-lock.json", "node_modules"];
const TAG_BYTES = 16;

function replace(target, source) {
  rmSync(target, { recursive: true, force: true });
  cpSync(source, target, { recursive: true, preserveTimestamps: true });
}

/** The SDK's code takes any input, as the cases need. It has declarations too, which `--rewrite` reads. */
function declaredSdk(version) {
  const { manifest, files } = sdkPackage("acme", version);
  return { manifest, files: { ...sdkPackage("acme", version, schemaOf()).files, ...files } };
}

export async function openBench(cliFolder) {
  const box = await createEnvironment(cliFolder, { passphrase: false });
  Object.assign(box.env, GIT_ENV);
  for (const version of ["1.0.0", "2.0.0"]) {
    box.installPlugin("acme", version);
    box.registry.publish(declaredSdk(version));
  }
  box.registry.publish(componentPackage("kit", "1.0.0", { "@pulumi/acme": "1.0.0" }));

  const project = openProject(box, "project");
  const folders = [project.dir, box.backend, box.standIns];
  const savedAs = (name, path) => join(box.root, "saved", name, basename(path));
  const git = (...words) => project.run("git", ...words);
  const checkpoint = () => project.readJson(join(box.backend, ".pulumi", "stacks", "twin", "dev.json")).checkpoint;
  let key;

  function save(name) {
    for (const folder of folders) replace(savedAs(name, folder), folder);
  }

  function restore(name) {
    for (const folder of folders) replace(folder, savedAs(name, folder));
  }

  async function createProject() {
    for (const [path, content] of Object.entries(PROJECT_FILES)) project.write(path, content);
    await project.initStack("dev");
    await git("init", "--quiet", "--template=");
    await git("config", "user.name", "A User");
    await git("config", "user.email", "user@example.com");
    save("empty");
  }

  /** Runs npm once for each version of the SDK. Every later case copies the result. */
  async function install(template, packages) {
    if (existsSync(savedAs("empty", project.dir))) restore("empty");
    else await createProject();
    await project.run("npm", "install", "@pulumi/acme@1.0.0", ...packages);
    save(template);
    await project.run("npm", "install", "@pulumi/acme@2.0.0");
    for (const name of INSTALLED) replace(savedAs(`${template} bumped`, name), join(project.dir, name));
  }

  const templateOf = ({ usesKit }) => (usesKit ? "with kit" : "plain");

  return {
    ...box,
    project,
    save,
    restore,

    /** Leaves an installed project with an empty stack, and an empty cloud. */
    async reset(plan) {
      const template = templateOf(plan);
      if (!existsSync(savedAs(template, project.dir))) await install(template, plan.usesKit ? ["kit@1.0.0"] : []);
      restore(template);
      // The tool keeps schemas there, and the next case has others under the same versions.
      rmSync(join(box.home, "upgrade-stack"), { recursive: true, force: true });
    },

    bumpByHand(plan) {
      for (const name of INSTALLED) replace(join(project.dir, name), savedAs(`${templateOf(plan)} bumped`, name));
    },

    async commit(message) {
      await git("add", "--all");
      await git("commit", "--quiet", "--message", message);
    },

    /** The stack's resources with their secrets opened, straight from the backend, which spares a command. */
    async resources() {
      // The oldest CLI spells the key with a capital after an import.
      const { latest, Latest } = checkpoint();
      const { resources = [], secrets_providers: secrets } = latest ?? Latest;
      key ??= await unwrapKey(box.env.VAULT_SERVER_URL, secrets.state.encryptedkey);
      const opened = (_, value) => (values.isSecret(value) ? values.secret(decrypt(key, value.ciphertext)) : value);
      return JSON.parse(JSON.stringify(resources), opened);
    },
  };
}

async function unwrapKey(vaultUrl, encryptedKey) {
  const body = JSON.stringify({ ciphertext: Buffer.from(encryptedKey, "base64").toString() });
  const response = await fetch(`${vaultUrl}/v1/transit/decrypt/stacks`, { method: "POST", body });
  const { data } = await response.json();
  return Buffer.from(data.plaintext, "base64");
}

/** Pulumi writes a secret as `v1:NONCE:SEALED`, in AES-GCM with the tag at the end. */
function decrypt(key, ciphertext) {
  const [, nonce, sealed] = ciphertext.split(":").map((part) => Buffer.from(part, "base64"));
  const decipher = createDecipheriv("aes-256-gcm", key, nonce).setAuthTag(sealed.subarray(-TAG_BYTES));
  return JSON.parse(Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()]));
}
