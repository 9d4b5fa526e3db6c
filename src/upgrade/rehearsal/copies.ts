import type { Notice, Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import { copyBefore } from "../runs/saved-program.js";
import type { Session } from "../session.js";

interface Copy {
  /** Its files are there, but an install may still be under way. */
  files: Promise<Program>;
  installed: Promise<{ program: Program; notices: Notice[] }>;
}

/** Copies of the project on given provider versions, each made once and shared by all stacks. */
export class Copies {
  readonly #copies = new Map<string, Copy>();
  readonly #saved = new Map<string, Promise<Program | undefined>>();

  constructor(private readonly session: Session) {}

  /** Starts the copy and its install, which go on in the background. */
  start(versions: readonly Target[], gitRef?: string): Copy {
    const key = JSON.stringify([versions, gitRef]);
    const copy = this.#copies.get(key) ?? this.#make(versions, gitRef);
    this.#copies.set(key, copy);
    return copy;
  }

  /** With no versions, the project as it is. */
  async installed(versions: readonly Target[], gitRef?: string): Promise<Program> {
    return (await this.start(versions, gitRef).installed).program;
  }

  /** The project with the manifest and lockfile that a run saved; `undefined` if those cannot serve. */
  before(run: string): Promise<Program | undefined> {
    const copy = this.#saved.get(run) ?? this.session.background(copyBefore(this.session, run));
    this.#saved.set(run, copy);
    return copy;
  }

  #make(versions: readonly Target[], gitRef: string | undefined): Copy {
    const { session } = this;
    const files = session.scratch.newFolder("project").then((folder) => session.program.copyTo(folder, gitRef));
    const what = gitRef ?? (versions.map(({ provider, to }) => `${provider} ${to}`).join(", ") || "its dependencies");
    const install = async (): Promise<{ program: Program; notices: Notice[] }> => {
      const program = await files;
      const notices = await program.setVersions(versions);
      if (versions.length === 0 || !(await program.isInstalled(versions))) await program.install();
      return { program, notices };
    };
    const label = `Install ${what} in a copy of the project`;
    const installed = session.program.inline ? install() : session.task({ name: "install", label }, install);
    return { files: session.background(files), installed: session.background(installed) };
  }
}
