import { spawn } from "node:child_process";

/**
 * Starts a command and collects its output. `child.result` resolves to `{ code, signal, stdout, stderr }`.
 * `child.output` holds what has been printed so far.
 */
export function start(command, args, { input, ...options } = {}) {
  const child = spawn(command, args, options);
  child.output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      child.output[name] += text;
    });
  }
  // A command may exit without reading its input.
  child.stdin?.on("error", () => {}).end(input);
  child.result = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...child.output }));
  });
  return child;
}

/** Waits for a started command. A failure throws with its output, unless `check` is false. */
export async function finish(child, check = true) {
  const result = await child.result;
  if (check && result.code !== 0) {
    const ending = result.signal ?? `exit ${result.code}`;
    throw new Error(`${child.spawnargs.join(" ")} failed (${ending})\n${result.stdout}${result.stderr}`);
  }
  return result;
}

export function run(command, args, { check, ...options } = {}) {
  return finish(start(command, args, options), check);
}

/** A command to which modes apply. Root is otherwise allowed to write anything. */
export function asOrdinaryUser(...command) {
  return process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", ...command] : command;
}
