import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { distinctBy } from "../core/collections.js";
import { usageError } from "../core/errors.js";
import type { Program } from "../project/program.js";
import { type Changeset, type FileChange, isEdited } from "../runs/changeset.js";
import { unlessMissing } from "../system/files.js";
import type { NewContent } from "./repository.js";

/** The edits of one or more dry runs of a project. A fleet needs several if its stacks have different variables. */
export class ProposedFiles {
  readonly #files: NewContent[] = [];
  readonly #sourceEdits = new Set<string>();

  constructor(private readonly projectFolder: string) {}

  /** `copy` is the copy of the project that the dry run has moved to the targets. */
  async add({ files }: Changeset, copy: Program): Promise<void> {
    const edited = files.filter(isEdited);
    for (const file of edited) {
      const path = resolve(this.projectFolder, file.path);
      this.#files.push({ path, content: await contentOf(file, path, copy) });
    }
    const sources = edited.filter(({ role, content }) => role !== "config" && content !== undefined);
    this.#sourceEdits.add(JSON.stringify(sources.map(({ path, content }) => [path, content]).sort()));
  }

  /** Fails if the dry runs have edited the source differently, since no one program has then passed them all. */
  all(): NewContent[] {
    if (this.#sourceEdits.size <= 1) return distinctBy(this.#files, ({ path }) => path);
    throw usageError(
      "The project's stacks need different edits to its source, so no one proposal serves them all.",
      "A dry run shows each stack's edits. Make them by hand, in a way that suits every stack.",
    );
  }
}

/** A changeset has no text for a manifest or a lockfile, because the package manager writes those. */
async function contentOf(file: FileChange, path: string, copy: Program): Promise<Buffer | undefined> {
  if (file.role !== "dependencies") return file.content === undefined ? undefined : Buffer.from(file.content);
  const { copyRoot = "" } = copy.checkout;
  const content = await unlessMissing(readFile(join(copyRoot, path)));
  if (!content) return undefined;
  // An absolute path, as to a local package, starts with the copy's root there. Latin-1 keeps every other byte as it is.
  const rootAsBytes = Buffer.from(copyRoot).toString("latin1");
  return Buffer.from(content.toString("latin1").replaceAll(rootAsBytes, ""), "latin1");
}
