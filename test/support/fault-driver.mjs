// Runs the built library, and brings a fault on itself when a step has been journalled. Prints the report.
import { execFileSync } from "node:child_process";
import { rollbackProject, upgradeProject } from "../../dist/index.js";

const { command, step, fileSizeLimit } = JSON.parse(process.argv[2]);

// The limit comes with a signal, which a full disk does not.
process.on("SIGXFSZ", () => {});

function onEvent(event) {
  if (event.type !== "journal" || event.step !== step) return;
  if (fileSizeLimit === undefined) process.kill(process.pid, "SIGKILL");
  else execFileSync("prlimit", ["--pid", String(process.pid), `--fsize=${fileSizeLimit}`]);
}

const report = await (command === "rollback"
  ? rollbackProject({ onEvent })
  : upgradeProject({ stacks: ["dev"], targets: [{ provider: "acme", to: "2.0.0" }], onEvent }));
process.stdout.write(JSON.stringify(report));
