// A test's side of the plugin stand-ins: installs them, steers them and reads their log.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { list, validate } from "./rules.cjs";
import openStore from "./store.cjs";

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export function writeLauncher(file, script, ...args) {
  const command = [process.execPath, fileURLToPath(new URL(script, import.meta.url)), ...args];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\nexec ${command.map(quote).join(" ")} "$@"\n`, { mode: 0o755 });
}

export function installStandIns({ folder, pulumiHome }) {
  const store = openStore(folder);
  const pluginFolder = (name, version) => join(pulumiHome, "plugins", `resource-${name}-v${version}`);

  // The plugin cache is searched last, so a CLI that comes with the real host uses that.
  writeLauncher(join(pulumiHome, "plugins", "language-nodejs-v0.0.0", "pulumi-language-nodejs"), "node-host.cjs");

  function calls(filter = {}) {
    const wanted = Object.entries(filter);
    return store.calls().filter((call) => wanted.every(([key, value]) => list(value).includes(call[key])));
  }

  function change(name, fields) {
    const found = store.resources().filter((resource) => !resource.gone && [resource.name, resource.id].includes(name));
    if (found.length === 0) throw new Error(`The stand-in cloud has no resource "${name}".`);
    for (const resource of found) store.save({ ...resource, ...fields });
  }

  return {
    installPlugin(name, version, into = pluginFolder(name, version)) {
      writeLauncher(join(into, `pulumi-resource-${name}`), "provider.cjs", name, version, folder);
    },
    /** `child` is the `type` and `version` of the resource that each of its components makes. */
    installComponentPlugin(name, version, child) {
      const launcher = join(pluginFolder(name, version), `pulumi-resource-${name}`);
      writeLauncher(launcher, "remote-component.cjs", version, child.type, child.version);
    },
    removePlugin: (name, version) => rmSync(pluginFolder(name, version), { recursive: true }),
    setRules(rules) {
      for (const rule of rules) validate(rule);
      store.setRules(rules);
    },
    setSchemas: store.setSchemas,
    schemaOf: store.schemaOf,
    calls,
    journal: store.journal,
    clearCalls: store.clearCalls,
    writes: () => calls({ method: ["Create", "Update", "Delete"], preview: false }),
    async waitForCall(filter, timeout = 180_000) {
      for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(50)) {
        const [call] = calls(filter);
        if (call) return call;
      }
      throw new Error(`No call matched ${JSON.stringify(filter)}.`);
    },
    cloud: {
      list: () => store.resources().filter((resource) => !resource.gone),
      add: (id, properties) => store.save({ id, inputs: properties, outputs: properties }),
      drift: (name, drift) => change(name, { drift }),
      vanish: (name) => change(name, { gone: true }),
    },
  };
}
