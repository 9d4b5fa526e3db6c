// A deployed project that can be put back for each case, with what an undisturbed upgrade does to it.
import { cpSync, readdirSync, rmSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { openProject } from "../support/project.mjs";
import { installLauncher, installShims } from "../support/shims.mjs";
import { contentsOf } from "./checks.mjs";
import { SETUPS, WRITERS_MARK } from "./setups.mjs";

export async function openFixture(setup, cleanup) {
  const box = await SETUPS[setup]({ cleanup });
  // The colleague's commands are not the tool's, so they go past the shims.
  const colleague = { ...openProject(box, "colleague"), env: { PATH: box.env.PATH.replace(/^[^:]*:/, "") } };
  cpSync(box.dir, colleague.dir, { recursive: true });
  installLauncher(box);
  const shims = installShims(box);
  const fixture = { ...box, colleague, shims, reset: saveStart(box, shims), onCommand: watchCommands(shims) };

  fixture.reset();
  const began = await contentsOf(fixture);
  const timeline = await timeUpgrade(fixture);
  return { ...fixture, timeline, expected: { began, upgraded: await contentsOf(fixture) } };
}

/** Returns the function that puts everything back. It empties folders, since a disk may be mounted on them. */
function saveStart(box, shims) {
  const copyOf = (folder) => join(box.root, "saved", basename(folder));
  const folders = [box.backend, box.dir, box.tmp];
  const exactly = { recursive: true, preserveTimestamps: true };
  for (const folder of folders) cpSync(folder, copyOf(folder), exactly);
  const stacks = [...(box.api?.stacks.values() ?? [])].map((stack) => [stack, { ...stack }]);
  for (const [stack, saved] of stacks) saved.history = [...stack.history];

  return () => {
    for (const folder of folders) {
      for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
      cpSync(copyOf(folder), folder, exactly);
    }
    for (const [stack, saved] of stacks) Object.assign(stack, saved, { history: [...saved.history] });
    rmSync(join(box.home, "logs"), { recursive: true, force: true });
    box.setRules([WRITERS_MARK]);
    box.clearCalls();
    shims.clear();
  };
}

/** Returns the function that tells a listener of each `pulumi` and `npm` command from now on. */
function watchCommands(shims) {
  return (listener) => {
    let seen = shims.commands().length;
    const watcher = watch(shims.folder, () => {
      for (const { line } of shims.commands().slice(seen)) {
        seen++;
        listener(line);
      }
    });
    return () => watcher.close();
  };
}

/** An upgrade's commands, after the tool's own start, with how long it is from each to the next. */
async function timeUpgrade(fixture) {
  fixture.shims.clear();
  const starts = [{ line: "", at: performance.now() }];
  const stop = fixture.onCommand((line) =>
    starts.push({ line, at: performance.now(), isWriting: fixture.exists(".upgrade-stack") }),
  );
  await fixture.run("sh", "-c", fixture.upgrade).finally(stop);
  const end = { at: performance.now(), isWriting: true };
  return starts.map(({ line, at }, index) => {
    const next = starts[index + 1] ?? end;
    return { line, milliseconds: next.at - at, isWriting: next.isWriting };
  });
}
