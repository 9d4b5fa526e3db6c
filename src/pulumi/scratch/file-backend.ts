import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import type { Session } from "../../actions/open-project.js";
import type { SecretsProvider } from "../../core/state/state.js";
import { readIfPresent } from "../../system/files.js";
import type { Environment } from "../../system/processes.js";
import { StackStore } from "../stack-store.js";

export interface NewStack {
  folder: string;
  /** Opens with the backend's one-time passphrase. */
  secretsProvider: SecretsProvider & { state: { salt: string } };
}

/** A file backend in the scratch folder. Its commands never run in the real project, whose files they could change. */
export class ScratchBackend {
  readonly passphrase = randomBytes(32).toString("base64url");

  private constructor(
    private readonly session: Session,
    readonly url: string,
    readonly env: Partial<Environment>,
  ) {}

  static async create(session: Session): Promise<ScratchBackend> {
    const url = decodeURIComponent(pathToFileURL(await session.scratch.newFolder("backend")).href);
    const real = session.processes.env.PULUMI_BACKEND_URL ?? "";
    return new ScratchBackend(session, url, {
      // Programs and providers read this variable too, so the project file names the backend, and nothing overrides it.
      PULUMI_BACKEND_URL: undefined,
      // This is how Pulumi tells providers of a service that is not Pulumi's own.
      ...(/^https?:/.test(real) && { PULUMI_API: real }),
      PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
    });
  }

  /** Makes an empty stack, and a folder with just enough of a project to work on it. */
  async addStack(project: { name: string; main?: string; config?: unknown }, stack: string): Promise<NewStack> {
    const folder = await this.session.scratch.newFolder("stack");
    // Another language's host would scan, or even install, the program's dependencies on every refresh.
    await writeFile(
      join(folder, "Pulumi.yaml"),
      JSON.stringify({ ...project, runtime: "yaml", backend: { url: this.url } }),
    );
    const env = { ...this.env, PULUMI_CONFIG_PASSPHRASE: this.passphrase };
    const { pulumi } = this.session;
    // The SDK is needed next, and can load while the child is at work.
    await this.session.all([new StackStore(pulumi, { cwd: folder, env }, stack).create(), pulumi.loadSdk()]);
    const salt: string = parse((await readIfPresent(join(folder, `Pulumi.${stack}.yaml`))) ?? "")?.encryptionsalt;
    return { folder, secretsProvider: { type: "passphrase", state: { salt } } };
  }
}
