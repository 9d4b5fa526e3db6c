import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Session } from "../../actions/open-project.js";
import { cached } from "../../core/collections.js";
import { type Notice, nameTargets, type Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import { type Digests, dependencyDigests, editsBetween } from "../../runs/changeset.js";
import { erase } from "../../system/erase.js";
import { digestOf, replaceFile } from "../../system/files.js";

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
}

/** Copies of the project on given provider versions, each made once and shared by all stacks. */
export class Copies {
  readonly #copies = new Map<string, Copy>();
  readonly #saved = new Map<string, Promise<Program | undefined>>();
  readonly #folders: string[] = [];

  constructor(private readonly session: Session) {}

  /** Starts the copy and its install, which go on in the background. */
  start(versions: readonly Target[], gitRef?: string): Copy {
    return cached(this.#copies, JSON.stringify([versions, gitRef]), () => this.#make(versions, gitRef));
  }

  /** With no versions, the project as it is. */
  async installed(versions: readonly Target[], gitRef?: string): Promise<Program> {
    return (await this.start(versions, gitRef).installed).program;
  }

  /** The project with the manifest and lockfile that a run saved; `undefined` if those cannot serve. */
  before(run: string): Promise<Program | undefined> {
    return cached(this.#saved, run, () => this.session.background(copyBefore(this.session, run)));
  }

  /** Removing a tree of packages takes seconds, which can pass while the run goes on. No copy is usable afterwards. */
  discard(): void {
    this.session.background(erase(this.#folders));
  }

  #make(versions: readonly Target[], gitRef: string | undefined): Copy {
    const { session } = this;
    let onSources: (program: Program) => void = () => {};
    const copied = new Promise<Program>((resolve) => {
      onSources = resolve;
    });
    const install = async (): Promise<Installed> => {
      const folder = await session.scratch.newFolder("project");
      this.#folders.push(folder);
      const program = await session.program.copyTo(folder, {
        scope: session.options,
        gitRef,
        targets: versions,
        onSources,
      });
      const fresh = await dependencyDigests(program);
      const notices = await program.setVersions(versions);
      if (versions.length === 0 || gitRef || !(await program.isInstalled(versions))) await program.install();
      return { program, notices, edits: editsBetween(fresh, await dependencyDigests(program)) };
    };
    const label = `Install ${[gitRef, nameTargets(versions, ", ")].filter(Boolean).join(" with ") || "its dependencies"} in a copy of the project`;
    const installed = session.program.inline ? install() : session.task({ name: "install", label }, install);
    const sources = Promise.race([copied, installed.then(({ program }) => program)]);
    return { sources: session.background(sources), installed: session.background(installed) };
  }
}

/** An installed copy of the project, with the manifest and lockfile that a run saved before it changed them. */
export async function copyBefore(session: Session, id: string): Promise<Program | undefined> {
  const run = (await session.runs.list()).find(({ record }) => record.id === id);
  // The record may come from elsewhere, so only the project's own files are written.
  const own = await session.program.files();
  const pathOf = (path: string): string => resolve(session.project.folder, path);
  const files = run?.record.files.filter(({ path }) => own.includes(pathOf(path))) ?? [];
  if (!run || files.every(({ before, after }) => before === after)) return undefined;
  for (const { path, backup, before, after } of files) {
    // After a later edit, the source may need a package that the saved manifest lacks.
    if ((await digestOf(pathOf(path))) !== after) return undefined;
    if (backup && (await digestOf(join(run.directory, backup))) !== before) return undefined;
  }

  return session.task(
    { name: "install", label: `Install what run ${id} saved, in a copy of the project` },
    async () => {
      const folder = await session.scratch.newFolder("project");
      const copy = await session.program.copyTo(folder, { scope: session.options });
      for (const { path, backup } of files.filter(({ before, after }) => before !== after)) {
        const inCopy = join(folder, pathOf(path));
        if (backup) await replaceFile(inCopy, await readFile(join(run.directory, backup)));
        else await rm(inCopy, { force: true });
      }
      await copy.install();
      return copy;
    },
  );
}
