// A stand-in for a Go module proxy: a folder in the layout that `GOPROXY=file://…` reads.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";

/** Publishes a module. `files` maps a path in it to the content. */
export async function publishGoModule(proxy, path, version, files) {
  const versions = join(proxy, path, "@v");
  const sources = join(proxy, ".sources");
  const name = `${path}@v${version}`;
  const all = { "go.mod": `module ${path}\n\ngo 1.21\n`, ...files };
  for (const [file, content] of Object.entries(all)) {
    mkdirSync(join(sources, name, file, ".."), { recursive: true });
    writeFileSync(join(sources, name, file), content);
  }
  mkdirSync(versions, { recursive: true });
  appendFileSync(join(versions, "list"), `v${version}\n`);
  writeFileSync(join(versions, `v${version}.info`), JSON.stringify({ Version: `v${version}` }));
  writeFileSync(join(versions, `v${version}.mod`), all["go.mod"]);

  // Git is the one program at hand that writes a zip file.
  const git = (...args) => run("git", args, { cwd: join(sources, name) });
  await git("init", "--quiet");
  await git("add", ".");
  const tree = (await git("write-tree")).stdout.trim();
  await git("archive", "--format=zip", `--prefix=${name}/`, `--output=${join(versions, `v${version}.zip`)}`, tree);
}
