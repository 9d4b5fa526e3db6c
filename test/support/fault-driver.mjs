// Runs the built library, and brings a fault on itself when a step has been journalled, or after a transition of the
// run's record. Prints the report.
import { execFileSync } from "node:child_process";
import { rollbackProject, upgradeProject } from "../../dist/index.js";
import { Journal } from "../../dist/runs/journal.js";

const { command, step, transition, options, fileSizeLimit } = JSON.parse(process.argv[2]);

// The limit comes with a signal, which a full disk does not.
process.on("SIGXFSZ", () => {});

const { apply } = Journal.prototype;
Journal.prototype.apply = function (applied) {
  apply.call(this, applied);
  if (applied.name === transition) process.kill(process.pid, "SIGKILL");
};

function onEvent(event) {
  if (event.type !== "journal" || event.step !== step) return;
  if (fileSizeLimit === undefined) process.kill(process.pid, "SIGKILL");
  else execFileSync("prlimit", ["--pid", String(process.pid), `--fsize=${fileSizeLimit}`]);
}

const report = await (command === "rollback"
  ? rollbackProject({ onEvent, ...options })
  : upgradeProject({ stacks: ["dev"], targets: [{ provider: "acme", to: "2.0.0" }], onEvent, ...options }));
process.stdout.write(JSON.stringify(report));
