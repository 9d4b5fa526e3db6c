import { realpath, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { usageError } from "../core/errors.js";
import { askGit } from "../project/git.js";
import type { Checkout } from "../project/runtimes/interface.js";
import { isWithin, unlessMissing } from "../system/files.js";
import { CommandError, type Environment } from "../system/processes.js";

const BRANCHES = "refs/heads/";
const PLAIN_FILE_MODE = "100644";

export interface RemoteBranch {
  name: string;
  commit: string;
}

/** A file's new content, by its absolute path. Without `content`, the file is deleted. */
export interface NewContent {
  path: string;
  content?: Buffer;
}

/**
 * A project's git repository and its remote. Commits are built with an index of their own and pushed by id, so the
 * working tree, the user's index and the local branches stay as they are.
 */
export class Repository {
  private constructor(
    private readonly checkout: Checkout,
    readonly root: string,
    /** The commit that is checked out. */
    readonly head: string,
    readonly remote: string,
  ) {}

  /** The remote is the one that the current branch tracks, or else `origin`. */
  static async open(checkout: Checkout): Promise<Repository> {
    const ask = async (...words: string[]): Promise<string | undefined> =>
      (await askGit(checkout, ...words))?.replace(/\n$/, "");
    const root = await ask("rev-parse", "--show-toplevel");
    const head = await ask("rev-parse", "--verify", "HEAD");
    if (!root || !head) throw usageError("A proposal needs a git repository with at least one commit.");

    const branch = await ask("symbolic-ref", "--short", "HEAD");
    const tracked = branch && (await ask("config", `branch.${branch}.remote`));
    const remotes = (await ask("remote"))?.split("\n") ?? [];
    const remote = [tracked, "origin"].find((name) => name && remotes.includes(name));
    if (!remote) throw usageError("A proposal needs a git remote.", "Add one with `git remote add origin URL`.");
    return new Repository(checkout, root, head, remote);
  }

  /** The name of the branch that the remote's HEAD points to. */
  async defaultBranch(): Promise<string | undefined> {
    const listing = await this.#git(["ls-remote", "--symref", "--", this.remote, "HEAD"]);
    return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1];
  }

  /** The remote's branches that have this name, or lie under it. */
  async branchesAt(name: string): Promise<RemoteBranch[]> {
    const ref = BRANCHES + name;
    const listing = await this.#git(["ls-remote", "--", this.remote, ref, `${ref}/*`]);
    const found = [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)];
    return found.map(([, commit = "", branch = ""]) => ({ name: branch, commit }));
  }

  /** Downloads the branch's commits, and moves no ref. */
  async fetch({ name, commit }: RemoteBranch): Promise<void> {
    if (await this.#succeeds("cat-file", "-e", `${commit}^{commit}`)) return;
    const onlyObjects = ["--refmap=", "--no-write-fetch-head", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
    await this.#git(["fetch", "--quiet", ...onlyObjects, "--", this.remote, BRANCHES + name]);
  }

  contains(branch: RemoteBranch, commit: string): Promise<boolean> {
    return this.#succeeds("merge-base", "--is-ancestor", commit, branch.commit);
  }

  /** The absolute paths of the files that differ between the commit that is checked out and the branch. */
  async changedOn({ commit }: RemoteBranch): Promise<string[]> {
    const listing = await this.#git(["diff-tree", "-r", "--name-only", "-z", this.head, commit]);
    return nulSeparated(listing).map((path) => join(this.root, path));
  }

  async readCommit(commit: string): Promise<{ tree: string; parents: string; message: string }> {
    const printed = await this.#git(["log", "-1", "--no-show-signature", "--format=%T%x00%P%x00%B", commit, "--"]);
    const [tree = "", parents = "", message = ""] = printed.split("\0");
    return { tree, parents, message };
  }

  /** Leaves out the files that git ignores, such as a generated SDK, and gives the others their real paths. */
  async withoutIgnored<F extends { path: string }>(files: readonly F[]): Promise<F[]> {
    const located = await Promise.all(files.map(async (file) => ({ ...file, path: await realPathOf(file.path) })));
    const outside = located.find(({ path }) => !isWithin(this.root, path));
    if (outside) throw usageError(`The upgrade edits ${outside.path}, which lies outside the git repository.`);

    const input = located.map(({ path }) => `${path}\0`).join("");
    const listing = await this.#git(["check-ignore", "-z", "--stdin"], { input }).catch((error) => {
      // The command fails silently if it ignores none of the files.
      if (error instanceof CommandError && !error.output.stderr) return "";
      throw error;
    });
    const ignored = new Set(nulSeparated(listing));
    return located.filter(({ path }) => !ignored.has(path));
  }

  /** Stores the tree of the commit that is checked out, with these files changed. `folder` is for temporary files. */
  async writeTree(files: readonly NewContent[], folder: string): Promise<string> {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const draft = join(folder, "content");
    await this.#git(["read-tree", this.head], { env });
    const modes = modesIn(await this.#git(["ls-files", "--stage", "-z"], { env }));

    const entries: string[] = [];
    for (const { path: absolute, content } of files) {
      const path = relative(this.root, absolute);
      if (!content) {
        entries.push(`0 ${"0".repeat(this.head.length)}\t${path}\0`);
        continue;
      }
      await writeFile(draft, content);
      // With the path, git applies the same filters and line endings as `git add` would.
      const blob = await this.#git(["hash-object", "-w", `--path=${path}`, "--", draft], { env });
      entries.push(`${modes.get(path) ?? PLAIN_FILE_MODE} ${blob.trim()}\t${path}\0`);
    }
    await this.#git(["update-index", "-z", "--index-info"], { env, input: entries.join("") });
    return (await this.#git(["write-tree"], { env })).trim();
  }

  /** Makes a child of the commit that is checked out. */
  async writeCommit(tree: string, message: string): Promise<string> {
    // Unlike `git commit`, this command does not read the setting by itself.
    const signs = (await askGit(this.checkout, "config", "--type=bool", "commit.gpgSign"))?.trim() === "true";
    const words = ["commit-tree", ...(signs ? ["-S"] : []), "-p", this.head, tree];
    return (await this.#git(words, { input: message })).trim();
  }

  /**
   * Sets the remote's branch to `to`, or deletes it. The remote refuses unless the branch is still at `from`, or is
   * still absent, so a commit that someone has pushed meanwhile is never lost.
   */
  async moveBranch(name: string, { from = "", to = "" }: { from?: string; to?: string }): Promise<void> {
    const ref = BRANCHES + name;
    const onlyThisBranch = ["--no-follow-tags", "--recurse-submodules=no", `--force-with-lease=${ref}:${from}`];
    await this.#git(["push", "--quiet", ...onlyThisBranch, "--", this.remote, `${to}:${ref}`]);
  }

  async #succeeds(...words: string[]): Promise<boolean> {
    return (await askGit(this.checkout, ...words)) !== undefined;
  }

  async #git(args: readonly string[], { env, input }: { env?: Environment; input?: string } = {}): Promise<string> {
    const command = { file: "git", args, cwd: this.root, input, env: { ...env, GIT_TERMINAL_PROMPT: "0" } };
    const { stdout } = await this.checkout.processes.run(command);
    return stdout;
  }
}

function nulSeparated(listing: string): string[] {
  return listing.split("\0").filter((entry) => entry !== "");
}

/** Reads the output of `git ls-files --stage -z`, whose entries are `MODE BLOB STAGE<tab>PATH`. */
function modesIn(listing: string): Map<string, string> {
  const entries = nulSeparated(listing);
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.slice(0, entry.indexOf(" "))]));
}

/** Like `realpath`, for a file that may not exist yet. */
async function realPathOf(path: string): Promise<string> {
  return (await unlessMissing(realpath(path))) ?? join(await realPathOf(dirname(path)), basename(path));
}
