import { cached } from "../../core/collections.js";
import { type Notice, nameTargets, type Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import type { Project } from "../../project/project.js";
import { erase } from "../../system/erase.js";
import { type Digests, dependencyDigests, editsBetween } from "../file-changes.js";
import { copyBefore } from "../runs/saved-program.js";
import type { Session } from "../session.js";

interface Installed {
  program: Program;
  notices: Notice[];
  /** The files that moving the versions changed, as they are now. */
  edits: Digests;
}

interface Copy {
  /** Its sources are there, but its packages may not be yet. */
  project: Promise<Project>;
  program: Promise<Program>;
}

interface Installing extends Pick<Copy, "project"> {
  installed: Promise<Installed>;
}

/** Copies of the project on given provider versions, each made once and shared by all stacks. */
export class Copies {
  readonly #installing = new Map<string, Installing>();
  readonly #saved = new Map<string, Promise<Program | undefined>>();
  readonly #folders: string[] = [];
  readonly #spares: Copy[] = [];

  constructor(private readonly session: Session) {}

  /** Begins a copy before its versions are known, for the first that is asked for. */
  anticipate(): void {
    this.#spares.push(this.#copy());
  }

  /** Starts the copy and its install, which go on in the background. */
  start(versions: readonly Target[], gitRef?: string): Installing {
    return cached(this.#installing, JSON.stringify([versions, gitRef]), () => {
      const { project, program } = (!gitRef && this.#spares.pop()) || this.#copy(gitRef);
      const { session } = this;
      const what = gitRef ?? (nameTargets(versions, ", ") || "its dependencies");
      const label = `Install ${what} in a copy of the project`;
      const work = async (): Promise<Installed> => install(await program, versions);
      const installed = session.program.inline ? work() : session.task({ name: "install", label }, work);
      return { project, installed: session.background(installed) };
    });
  }

  /** With no versions, the project as it is. */
  async installed(versions: readonly Target[], gitRef?: string): Promise<Program> {
    return (await this.start(versions, gitRef).installed).program;
  }

  /** The project with the manifest and lockfile that a run saved; `undefined` if those cannot serve. */
  before(run: string): Promise<Program | undefined> {
    return cached(this.#saved, run, () => this.session.background(copyBefore(this.session, run)));
  }

  /** Removing a tree of packages takes seconds, which can pass while the run commits. No copy is usable afterwards. */
  discard(): void {
    this.session.background(erase(this.#folders));
  }

  #copy(gitRef?: string): Copy {
    const { session } = this;
    let onSources: (project: Project) => void = () => {};
    const sources = new Promise<Project>((resolve) => {
      onSources = resolve;
    });
    const program = session.scratch.newFolder("project").then((folder) => {
      this.#folders.push(folder);
      return session.program.copyTo(folder, gitRef, onSources);
    });
    const project = Promise.race([sources, program.then((copy) => copy.project)]);
    return { project: session.background(project), program: session.background(program) };
  }
}

async function install(program: Program, versions: readonly Target[]): Promise<Installed> {
  const fresh = await dependencyDigests(program);
  const notices = await program.setVersions(versions);
  if (versions.length === 0 || !(await program.isInstalled(versions))) await program.install();
  return { program, notices, edits: editsBetween(fresh, await dependencyDigests(program)) };
}
