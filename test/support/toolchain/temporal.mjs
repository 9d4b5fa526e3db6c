import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { finish } from "../run.mjs";
import { freePorts } from "../servers.mjs";
import { condaPackage } from "./sources.mjs";

const VERSION = "1.7.0";

/** The real Temporal server, in memory and on loopback. It ends with the environment. */
export async function startTemporal(environment) {
  const binary = join(await condaPackage("temporalio-cli", VERSION, "bin"), "bin", "temporal");
  const [port] = await freePorts(1);
  const address = `127.0.0.1:${port}`;
  const options = { cwd: environment.root, env: { TEMPORAL_VERSION_CHECK_DISABLED: "1", GOGC: "100" } };
  const flags = ["--headless", "--ip", "127.0.0.1", "--port", String(port)];
  const offline = ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"];
  const server = environment.spawn(binary, ["server", "start-dev", ...flags, ...offline], options);
  while (!server.output.stdout.includes(String(port))) {
    if (server.exitCode !== null) throw new Error(`Temporal did not start.\n${server.output.stderr}`);
    await sleep(100);
  }
  const cli = (...words) => finish(environment.spawn(binary, [...words, "--address", address], options));
  return { address, cli };
}
