// The faults. Each is given the running tool and its dice, and returns a description, with `end` if the fault lasts.
// One that finds nothing to strike yet returns nothing.
import { rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { lockStack } from "../support/backends.mjs";
import { pick } from "./cases.mjs";
import { fillDisk } from "./disks.mjs";
import { processesOf, signal } from "./processes.mjs";
import { WRITERS_MARK } from "./setups.mjs";

const kill = (pid, what) => signal(pid, "SIGKILL") && { what: `killed ${what}` };

export const INJECTIONS = {
  "kill-tool": ({ tool }) => kill(tool.pid, "the tool"),
  "kill-group": ({ tool }) => kill(-tool.pid, "the tool's process group"),

  /** As when a container is stopped. No process gets to react to the end of another. */
  "kill-all"({ fixture }) {
    const stopped = new Set();
    for (let found = processesOf(fixture); found.some(({ pid }) => !stopped.has(pid)); found = processesOf(fixture))
      for (const { pid } of found) signal(stopped.add(pid) && pid, "SIGSTOP");
    for (const pid of stopped) signal(pid, "SIGKILL");
    return stopped.size > 0 && { what: "killed the tool and all that it had started" };
  },

  "kill-child"({ fixture, tool, roll }) {
    const children = processesOf(fixture).filter(({ pid }) => pid !== tool.pid);
    const child = pick(roll("child"), children);
    return child && kill(child.pid, child.command.replaceAll(/\S*\//g, "").slice(0, 80));
  },

  "full-disk"({ fixture: { dir, tmp, backend }, roll }) {
    const folders = pick(roll("disks"), [[dir], [dir], [tmp], [dir, tmp], [dir, tmp, backend], [backend]]);
    const bytesLeft = pick(roll("room"), [0, 0, 1, 2, 4, 8, 16]) * 4096;
    const frees = folders.map((folder) => fillDisk(folder, bytesLeft));
    return {
      what: `left ${bytesLeft} bytes free in ${folders.map((folder) => basename(folder)).join(", ")}`,
      end: () => frees.map((free) => free()),
    };
  },

  "held-lock"({ fixture, roll }) {
    const stack = pick(roll("stack"), fixture.stacks);
    const release = lockStack(fixture, stack);
    const seconds = pick(roll("seconds"), [3, 600, 600]);
    const timer = setTimeout(release, seconds * 1000);
    return { what: `locked ${stack} for up to ${seconds} s`, end: () => release(clearTimeout(timer)) };
  },

  "other-writer"({ fixture: { colleague, stacks }, roll, written }) {
    const stack = pick(roll("stack"), stacks);
    const words = ["refresh", "--yes", "--skip-preview", "--stack", stack];
    const writing = colleague.pulumi(...words, { env: colleague.env, check: false });
    return {
      what: `a colleague began to refresh ${stack}`,
      // Pulumi refuses the colleague while the tool's import holds the lock.
      end: async () => (await writing).code === 0 && written.add(stack),
    };
  },

  "provider-crash"({ fixture, roll, mustFail }) {
    const times = mustFail ? 1000 : pick(roll("times"), [1, 1000]);
    fixture.setRules([WRITERS_MARK, { crash: "panic: the stand-in was told to crash", times }]);
    return {
      what: `made the provider crash ${times === 1 ? "once" : "at every call"}`,
      end: () => fixture.setRules([WRITERS_MARK]),
    };
  },

  /** The project's `postinstall` script fails, so the install has done most of its work. */
  "failing-install"({ fixture: { env, registry }, roll }) {
    writeFileSync(env.BROKEN_INSTALL, "");
    registry.failWith = pick(roll("registry"), [undefined, 500]);
    return {
      what: `made installs fail${registry.failWith ? ", and the registry too" : ""}`,
      end() {
        rmSync(env.BROKEN_INSTALL, { force: true });
        registry.failWith = undefined;
      },
    };
  },
};
