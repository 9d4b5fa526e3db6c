import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { cached } from "../../core/collections.js";
import { unlessInterrupted } from "../../core/errors.js";
import { type Notice, nameTargets, type Target } from "../../core/report.js";
import type { CopyScope } from "../../project/copy/bounds.js";
import { editSources, type Program, type SourceEdit } from "../../project/program.js";
import { withCompilerCacheIn } from "../../pulumi/type-check.js";
import { type Digests, dependencyDigests, editsBetween } from "../../runs/changeset.js";
import type { StoredRun } from "../../runs/run-store.js";
import { erase } from "../../system/erase.js";
import type { Events } from "../../system/event-sender.js";
import { digestOf, isWithin, replaceFile } from "../../system/files.js";
import type { Scratch } from "../../system/scratch-folder.js";

interface Installed {
  program: Program;
  notices: Notice[];
  /** The files that moving the versions changed, as they are now. */
  edits: Digests;
}

interface WantedCopy extends Pick<Copy, "followsEdits"> {
  versions: readonly Target[];
  gitRef?: string;
}

interface Copy {
  /** Resolves once the source files are copied, which is before the packages are installed. */
  sources: Promise<Program>;
  installed: Promise<Installed>;
  /** The copy has the run's source edits, whatever they are at the time. */
  followsEdits: boolean;
}

/** Copies of the project on given provider versions, each made once and shared by all stacks. */
export class Copies {
  readonly #copies = new Map<string, Copy>();
  readonly #saved = new Map<string, Promise<Program | undefined>>();
  readonly #folders: string[] = [];
  #edits: readonly SourceEdit[] = [];
  /** They name the parts of the project that were left out of the copies. */
  notices: readonly Notice[] = [];

  constructor(
    readonly original: Program,
    private readonly scope: CopyScope,
    private readonly scratch: Scratch,
    private readonly events: Events,
  ) {}

  /** The source edits that each copy from `start` is made with. */
  get edits(): readonly SourceEdit[] {
    return this.#edits;
  }

  /** Sets the edits for the copies from `start`. One that cannot simply take them is made anew when it is next needed. */
  async useEdits(edits: readonly SourceEdit[]): Promise<void> {
    if (isDeepStrictEqual(edits, this.#edits)) return;
    const undoing = this.#edits.map((edit) => ({ ...edit, text: edit.before }));
    this.#edits = edits;
    for (const [key, copy] of this.#copies) {
      if (copy.followsEdits && !(await this.#editInstalled(copy, [...undoing, ...edits]))) await this.#remove(key);
    }
  }

  /** Returns false, and edits nothing, if the copy's install has failed or has depended on one of the files. */
  async #editInstalled(copy: Copy, edits: readonly SourceEdit[]): Promise<boolean> {
    const program = (await copy.installed.catch(() => undefined))?.program;
    const copyRoot = program?.checkout.copyRoot;
    if (!copyRoot || (await program.isInstalledFrom(edits.map(({ path }) => path)))) return false;
    await editSources(copyRoot, this.original.project, edits);
    await this.#startCompilerCache(copyRoot);
    return true;
  }

  /** The previews in a copy share what was compiled there, and with it the type check, until its source changes. */
  async #startCompilerCache(copyRoot: string): Promise<void> {
    const folder = await this.scratch.newFolder("compiled");
    this.original.checkout.processes.setVariablesWithin(copyRoot, withCompilerCacheIn(folder));
  }

  /** A second set of copies, which shares no folder with this one. */
  anew(): Copies {
    return new Copies(this.original, this.scope, this.scratch, this.events);
  }

  /** Starts a copy on the targets and its install, which go on in the background. */
  start(targets: readonly Target[]): Copy {
    return this.#copy({ versions: targets, followsEdits: true });
  }

  /** The copy that `start` has made on these targets, if there is one and its install has succeeded. */
  async started(targets: readonly Target[]): Promise<Program | undefined> {
    const copy = this.#copies.get(keyOf({ versions: targets, followsEdits: true }));
    return copy?.installed.then(
      ({ program }) => program,
      unlessInterrupted(() => undefined),
    );
  }

  /** A copy of the unedited source, on the given versions. With none given, it has the project's own packages. */
  async installed(versions: readonly Target[], gitRef?: string): Promise<Program> {
    return (await this.#copy({ versions, gitRef, followsEdits: false }).installed).program;
  }

  /** The project as it was before a run, from the files that the run saved. `undefined` if any has changed since. */
  before(run: StoredRun): Promise<Program | undefined> {
    return cached(this.#saved, run.record.id, () => this.#background(this.#makeBefore(run)));
  }

  /** Removes one copy from `start`, to free its disk space. */
  remove(versions: readonly Target[]): Promise<void> {
    return this.#remove(keyOf({ versions, followsEdits: true }));
  }

  async #remove(key: string): Promise<void> {
    const copy = this.#copies.get(key);
    this.#copies.delete(key);
    const root = (await copy?.installed.catch(() => undefined))?.program.checkout.copyRoot;
    if (root) await erase([root]);
  }

  /** Removes all copies in the background, since removing installed packages takes seconds. */
  discard(): void {
    this.#background(erase(this.#folders));
  }

  #copy(wanted: WantedCopy): Copy {
    return cached(this.#copies, keyOf(wanted), () => this.#make(wanted));
  }

  #make({ versions, gitRef, followsEdits }: WantedCopy): Copy {
    const { original, scope, scratch, events } = this;
    const edits = followsEdits ? this.edits : [];
    let onSources: (program: Program) => void = () => {};
    const copied = new Promise<Program>((resolve) => {
      onSources = resolve;
    });
    const install = async (): Promise<Installed> => {
      const folder = await scratch.newFolder("project");
      this.#folders.push(folder);
      await this.#startCompilerCache(folder);
      const program = await original.copyTo(folder, { scope, gitRef, targets: versions, edits, onSources });
      if (!gitRef) this.notices = program.notices;
      const fresh = await dependencyDigests(program);
      const notices = await program.setVersions(versions);
      if (versions.length === 0 || gitRef || !(await program.isInstalled(versions))) await program.install();
      return { program, notices, edits: editsBetween(fresh, await dependencyDigests(program)) };
    };
    const subject = [gitRef, nameTargets(versions, ", ")].filter(Boolean).join(" with ");
    const label = `Install ${subject || "its dependencies"} in a copy of the project`;
    const installed = original.inline ? install() : events.task({ name: "install", label }, install);
    const sources = Promise.race([copied, installed.then(({ program }) => program)]);
    return { sources: this.#background(sources), installed: this.#background(installed), followsEdits };
  }

  async #makeBefore({ record, directory }: StoredRun): Promise<Program | undefined> {
    const { original, scope } = this;
    // The record may have been edited or copied here, so a path in it is written only if it is one of the project's files.
    const own = await original.files();
    const pathOf = (path: string): string => resolve(original.project.folder, path);
    const { workspaceRoot, project } = original.checkout;
    const isSource = (path: string): boolean => [workspaceRoot, project.folder].some((each) => isWithin(each, path));
    const files = record.files.filter(
      ({ path, role }) => own.includes(pathOf(path)) || (role === "source" && isSource(pathOf(path))),
    );
    if (files.every(({ before, after }) => before === after)) return undefined;
    for (const { path, backup, before, after } of files) {
      // After a later edit, the source may need a package that the saved manifest lacks.
      if ((await digestOf(pathOf(path))) !== after) return undefined;
      if (backup && (await digestOf(join(directory, backup))) !== before) return undefined;
    }

    const label = `Install what run ${record.id} saved, in a copy of the project`;
    return this.events.task({ name: "install", label }, async () => {
      const folder = await this.scratch.newFolder("project");
      const copy = await original.copyTo(folder, { scope });
      for (const { path, backup } of files.filter(({ before, after }) => before !== after)) {
        const inCopy = join(folder, pathOf(path));
        if (backup) await replaceFile(inCopy, await readFile(join(directory, backup)));
        else await rm(inCopy, { force: true });
      }
      await copy.install();
      return copy;
    });
  }

  #background<T>(work: Promise<T>): Promise<T> {
    return this.original.checkout.processes.background(work);
  }
}

function keyOf({ versions, gitRef, followsEdits }: WantedCopy): string {
  return JSON.stringify([versions, gitRef, followsEdits]);
}
