// Programs for the backend and CI tests. Each function returns the path of a binary.
import { join } from "node:path";
import { condaPackage } from "./sources.mjs";

export async function seaweedfs() {
  return join(await condaPackage("seaweedfs", "4.18", "bin"), "bin", "weed");
}

export async function actionlint() {
  return join(await condaPackage("actionlint", "1.7.12", "bin"), "bin", "actionlint");
}
