import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { cached } from "../../core/collections.js";
import { type Notice, nameTargets, type Target } from "../../core/report.js";
import type { CopyScope } from "../../project/copy/bounds.js";
import type { Program, SourceEdit } from "../../project/program.js";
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

interface Copy {
  /** Its sources are there, but its packages may not be yet. */
  sources: Promise<Program>;
  installed: Promise<Installed>;
  isEdited: boolean;
}

/** Copies of the project on given provider versions, each made once and shared by all stacks. */
export class Copies {
  readonly #copies = new Map<string, Copy>();
  readonly #saved = new Map<string, Promise<Program | undefined>>();
  readonly #folders: string[] = [];
  #edits: readonly SourceEdit[] = [];
  /** What the copies lack of the project. */
  notices: readonly Notice[] = [];

  constructor(
    readonly original: Program,
    private readonly scope: CopyScope,
    private readonly scratch: Scratch,
    private readonly events: Events,
  ) {}

  /** The copies on the targets, or on a release that is tried in their place, are made with these. */
  get edits(): readonly SourceEdit[] {
    return this.#edits;
  }

  /** Frees the disk of the copies that were made with earlier edits. */
  async useEdits(edits: readonly SourceEdit[]): Promise<void> {
    if (isDeepStrictEqual(edits, this.#edits)) return;
    this.#edits = edits;
    for (const [key, copy] of this.#copies) {
      if (copy.isEdited) await this.#remove(key);
    }
  }

  /** Copies in other folders than these. */
  anew(): Copies {
    return new Copies(this.original, this.scope, this.scratch, this.events);
  }

  /** Starts a copy on the targets and its install, which go on in the background. */
  start(targets: readonly Target[]): Copy {
    return this.#copy(targets, undefined, this.edits);
  }

  /** With its source as it is, and with no versions, its packages too. */
  async installed(versions: readonly Target[], gitRef?: string): Promise<Program> {
    return (await this.#copy(versions, gitRef, []).installed).program;
  }

  /** The project with the manifest, lockfile and source that a run saved; `undefined` if those cannot serve. */
  before(run: StoredRun): Promise<Program | undefined> {
    return cached(this.#saved, run.record.id, () => this.#background(this.#makeBefore(run)));
  }

  /** Frees the disk of one copy that has served its purpose. */
  remove(versions: readonly Target[]): Promise<void> {
    return this.#remove(keyOf(versions, undefined, this.edits));
  }

  async #remove(key: string): Promise<void> {
    const copy = this.#copies.get(key);
    this.#copies.delete(key);
    const root = (await copy?.installed.catch(() => undefined))?.program.checkout.copyRoot;
    if (root) await erase([root]);
  }

  /** Removing a tree of packages takes seconds, which can pass while the run goes on. No copy is usable afterwards. */
  discard(): void {
    this.#background(erase(this.#folders));
  }

  #copy(versions: readonly Target[], gitRef: string | undefined, edits: readonly SourceEdit[]): Copy {
    return cached(this.#copies, keyOf(versions, gitRef, edits), () => this.#make(versions, gitRef, edits));
  }

  #make(versions: readonly Target[], gitRef: string | undefined, edits: readonly SourceEdit[]): Copy {
    const { original, scope, scratch, events } = this;
    let onSources: (program: Program) => void = () => {};
    const copied = new Promise<Program>((resolve) => {
      onSources = resolve;
    });
    const install = async (): Promise<Installed> => {
      const folder = await scratch.newFolder("project");
      this.#folders.push(folder);
      const program = await original.copyTo(folder, { scope, gitRef, targets: versions, edits, onSources });
      if (!gitRef) this.notices = program.notices;
      const fresh = await dependencyDigests(program);
      const notices = await program.setVersions(versions);
      if (versions.length === 0 || gitRef || !(await program.isInstalled(versions))) await program.install();
      return { program, notices, edits: editsBetween(fresh, await dependencyDigests(program)) };
    };
    const label = `Install ${[gitRef, nameTargets(versions, ", ")].filter(Boolean).join(" with ") || "its dependencies"} in a copy of the project`;
    const installed = original.inline ? install() : events.task({ name: "install", label }, install);
    const sources = Promise.race([copied, installed.then(({ program }) => program)]);
    return { sources: this.#background(sources), installed: this.#background(installed), isEdited: edits.length > 0 };
  }

  async #makeBefore({ record, directory }: StoredRun): Promise<Program | undefined> {
    const { original, scope } = this;
    // The record may come from elsewhere, so only the project's own files are written.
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

function keyOf(versions: readonly Target[], gitRef: string | undefined, edits: readonly SourceEdit[]): string {
  return JSON.stringify([versions, gitRef, edits.length > 0]);
}
