import { run } from "./run.mjs";

/** Keeps the machine's own git settings, such as signing and hooks, out of a test. */
export const GIT_ENV = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** Makes a repository of `folder` with all its files committed. Returns a function that runs git there. */
export async function commitAll(folder) {
  const env = { PATH: process.env.PATH, ...GIT_ENV };
  const git = async (...words) => (await run("git", words, { cwd: folder, env })).stdout.trimEnd();
  await git("init", "--quiet");
  await git("config", "user.name", "A User");
  await git("config", "user.email", "user@example.com");
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Start");
  return git;
}
