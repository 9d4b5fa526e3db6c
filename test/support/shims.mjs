// Wrappers around `pulumi` and `npm` that log each command line, and can hold a command before it starts.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builtCli } from "./environment.mjs";

export async function until(condition) {
  for (const deadline = Date.now() + 300_000; Date.now() < deadline; await sleep(50)) {
    const result = condition();
    if (result) return result;
  }
  throw new Error(`Never came true: ${condition}`);
}

/** Puts the built CLI on the sandbox's PATH. */
export function installLauncher(box) {
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${builtCli}' "$@"\n`;
  writeFileSync(join(box.bin, "upgrade-stack"), launcher, { mode: 0o755 });
}

/** Runs a printed command as a shell would take it. */
export function paste(box, line, options = {}) {
  installLauncher(box);
  return box.run("sh", "-ec", line, { check: false, ...options });
}

/** The commands in a text that start so: in backticks, or indented on a line of their own. */
export function commandsIn(text, start) {
  const found = [...text.matchAll(/`([^`\n]+)`|^ {2,}([^`\n]+)$/gm)].map(([, quoted, indented]) => quoted ?? indented);
  return found.filter((line) => line.startsWith(start));
}

export function installShims(box) {
  const folder = join(box.root, "shims");
  const [log, wanted, held] = ["commands.log", "wanted", "held"].map((name) => join(folder, name));
  mkdirSync(folder);
  writeFileSync(log, "");
  for (const name of ["pulumi", "npm"]) {
    const real = box.env.PATH.split(delimiter)
      .map((each) => join(each, name))
      .find(existsSync);
    const script = `#!/bin/sh
echo "$$ ${name} $*" >> '${log}'
if [ -e '${wanted}' ] && [ "$(pwd -P)" = '${box.dir}' ] && echo "${name} $*" | grep -q -f '${wanted}'; then
  rm '${wanted}'
  echo $$ > '${held}'
  while [ -e '${held}' ]; do sleep 0.1; done
fi
exec '${real}' "$@"
`;
    writeFileSync(join(box.bin, name), script, { mode: 0o755 });
  }
  const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

  return {
    folder,
    /** The commands since `clear`, as `{ pid, line }`. */
    commands: () => [...read(log).matchAll(/^(\d+) (.*)$/gm)].map(([, pid, line]) => ({ pid: Number(pid), line })),
    /** Holds the next command in the real project that matches. Resolves to its process id once it is held. */
    hold(pattern) {
      writeFileSync(wanted, pattern);
      return until(() => Number(read(held)));
    },
    release: () => rmSync(held, { force: true }),
    clear() {
      for (const file of [log, wanted, held]) rmSync(file, { force: true });
    },
  };
}
