import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { dig, parseJson } from "../../core/json.js";
import { subpathIn } from "./typescript-nodes.js";

interface LocalPackage {
  name: string;
  folder: string;
  main: string;
}

const BUILD_FOLDER = /^(\.?\/)?((dist|bin|lib|build|out)(\/|$))?/;
const EXTENSION = /(\.d)?\.[cm]?[jt]s$/;

/** Finds the source of the repository's own packages, which need be neither installed nor built. */
export class RepositoryPackages {
  #packages?: LocalPackage[];

  constructor(private readonly repository: string) {}

  /** The TypeScript or JavaScript file behind an import such as `@acme/network` or `@acme/network/dist/vpc`. */
  sourceOf(specifier: string): string | undefined {
    this.#packages ??= packagesIn(this.repository);
    const local = this.#packages.find(({ name }) => subpathIn(name, specifier) !== undefined);
    if (!local) return undefined;
    const entry = (subpathIn(local.name, specifier) || local.main).replace(EXTENSION, "");
    const inSource = entry.replace(BUILD_FOLDER, "");
    const stems = [join("src", inSource), inSource, entry].flatMap((stem) => [stem, join(stem, "index")]);
    const candidates = [".ts", ".js"].flatMap((extension) => stems.map((stem) => join(local.folder, stem) + extension));
    return candidates.find((file) => existsSync(file));
  }
}

function packagesIn(repository: string): LocalPackage[] {
  const ignore = ["**/{node_modules,sdks,dist,bin}/**"];
  const files = globSync("**/package.json", { cwd: repository, absolute: true, ignore, followSymbolicLinks: false });
  return files.sort().flatMap((file) => {
    const manifest = parseJson(readFileSync(file, "utf8"));
    const [name, main] = [dig(manifest, "name"), dig(manifest, "main")];
    return typeof name === "string"
      ? [{ name, folder: dirname(file), main: typeof main === "string" ? main : "index" }]
      : [];
  });
}
