import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter } from "node:path";
import { text } from "node:stream/consumers";

/**
 * Returns what one of the system's own tools prints, or "" if the tool cannot be started. The tool does not go through
 * `Processes`, because it is needed to supervise those children, and also after a cancellation.
 */
export async function askSystem(tool: string, args: readonly string[]): Promise<string> {
  // The locale and time zone are fixed, so that a time always reads the same. cron leaves /usr/sbin out of PATH.
  const path = [process.env.PATH, "/usr/sbin"].filter(Boolean).join(delimiter);
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC", PATH: path };
  try {
    // In a session of its own, the tool is not cut short by the Ctrl-C that makes its answer matter.
    const child = spawn(tool, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
    return output;
  } catch {
    return "";
  }
}
