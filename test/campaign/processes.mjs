// Finds the processes of the user's commands, wherever they have got to, by a variable that they inherit.
import { readdirSync, readFileSync } from "node:fs";

export const markOf = (fixture) => ({ CAMPAIGN_USER: fixture.root });

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has ended, or is someone else's.
    return "";
  }
}

export function processesOf(fixture) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && read(name, "environ").includes(`CAMPAIGN_USER=${fixture.root}\0`))
    .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline").replaceAll("\0", " ").trim() }));
}

export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
    return false;
  }
}
