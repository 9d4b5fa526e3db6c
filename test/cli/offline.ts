import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { provider, stateOf, WIDGET, widget } from "../core/patch/fixtures.js";
import { builtCli } from "../support/environment.mjs";
import { digest } from "../support/files.mjs";
import { run } from "../support/run.mjs";

export const PLAN = `formatVersion: 1
provider: acme
releases: [3.1.0, 3.10.2]
stops:
  - { id: through-two, version: 2.0.0, reason: It reads both shapes. }
blocked:
  - { id: broken, versions: 3.5.0, use: 3.10.2, reason: It drops edits. }
patches:
  - id: one-rule
    at: 2.0.0
    reason: The list became an object.
    types: [${WIDGET}]
    operations: [convert: { path: rule, using: unwrapList }]
    examples: [{ before: { outputs: { rule: [1] } }, after: { outputs: { rule: 1 } } }]
  - id: far-off
    at: 4.0.0
    reason: It is gone.
    types: [${WIDGET}]
    operations: [remove: { path: size }]
`;

export const stateWith = (outputs, name = "web") => stateOf(provider(), widget(name, { outputs }));

export const PATH = ["path", "--state", "state.json", "--provider", "acme"];
export const PATCH = ["patch", "--state", "state.json", "--provider", "acme", "--to", "3.1.0", "--out", "out.json"];

/** A folder with a state and a plan, in which the built CLI runs with nothing on PATH. Objects are written as JSON. */
export function offline(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "upgrade-stack-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const defaults = { "state.json": stateWith({ rule: [{ port: 80 }], size: 1 }), "upgrade-stack.yaml": PLAN };
  for (const [name, content] of Object.entries({ ...defaults, ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content.constructor === Object ? JSON.stringify(content) : content);
  }
  const cli = (...words) =>
    run(process.execPath, [builtCli, ...words], { cwd: folder, env: { PATH: "", HOME: folder }, check: false });
  return {
    path,
    cli,
    json: (...words) => cli(...words, "--json").then((result) => ({ ...result, document: JSON.parse(result.stdout) })),
    read: (name) => JSON.parse(readFileSync(path(name), "utf8")),
    snapshot: () => digest(folder, [folder]),
  };
}
