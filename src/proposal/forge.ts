import * as z from "zod";
import { messageOf, UpgradeError, unlessInterrupted } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { firstLine } from "../core/text.js";
import type { Checkout } from "../project/runtimes/interface.js";

const pullRequest = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(["OPEN", "CLOSED", "MERGED"]),
  headRefOid: z.string(),
  isCrossRepository: z.boolean(),
});

export type PullRequest = z.output<typeof pullRequest>;

export interface PullRequestText {
  title: string;
  body: string;
}

/**
 * Pull requests, through GitHub's own command line, which knows the host and the login. A branch is of use without a
 * pull request, as on another forge, so a failure is only recorded, and nothing more is tried after it.
 */
export class Forge {
  /** Why `gh` could not be used. */
  failure?: string;

  constructor(private readonly checkout: Checkout) {}

  /** The pull requests from a branch, open or not. */
  async pullRequestsFrom(branch: string): Promise<PullRequest[]> {
    const fields = Object.keys(pullRequest.shape).join(",");
    const listed = await this.#attempt(async () => {
      const printed = await this.#gh(["list", `--head=${branch}`, "--state=all", `--json=${fields}`]);
      const parsed = z.array(pullRequest).safeParse(parseJson(printed));
      if (parsed.success) return parsed.data;
      throw new UpgradeError("command-failed", "`gh pr list` did not print a list of pull requests.");
    });
    // Anyone can open a pull request from a fork's branch of the same name.
    return (listed ?? []).filter(({ isCrossRepository }) => !isCrossRepository);
  }

  /** Returns the new pull request's URL. */
  open(branch: string, base: string, { title, body }: PullRequestText): Promise<string | undefined> {
    return this.#attempt(async () => {
      const words = ["create", `--head=${branch}`, `--base=${base}`, `--title=${title}`, "--body-file=-"];
      const printed = await this.#gh(words, body);
      return printed.trim().split("\n").at(-1);
    });
  }

  async update({ number }: PullRequest, { title, body }: PullRequestText): Promise<void> {
    await this.#attempt(() => this.#gh(["edit", String(number), `--title=${title}`, "--body-file=-"], body));
  }

  #attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.failure) return Promise.resolve(undefined);
    return work().catch(
      unlessInterrupted((error) => {
        this.failure = firstLine(messageOf(error));
        return undefined;
      }),
    );
  }

  async #gh(words: readonly string[], input?: string): Promise<string> {
    const { processes, project } = this.checkout;
    // A CI job often forces colours, and `gh` would then colour its JSON too.
    const env = { GH_PROMPT_DISABLED: "1", GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
    const { stdout } = await processes.run({ file: "gh", args: ["pr", ...words], cwd: project.folder, env, input });
    return stdout;
  }
}
