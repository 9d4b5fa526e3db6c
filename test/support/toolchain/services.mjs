// Programs for the provider, backend and CI tests. Each function returns the path of a binary.
import { join } from "node:path";
import { condaPackage, pythonProgram } from "./sources.mjs";

export async function seaweedfs() {
  return join(await condaPackage("seaweedfs", "4.18", "bin"), "bin", "weed");
}

export async function actionlint() {
  return join(await condaPackage("actionlint", "1.7.12", "bin"), "bin", "actionlint");
}

export async function etcd() {
  return join(await condaPackage("etcd", "3.4.16", "bin"), "bin", "etcd");
}

export async function kubeApiServer() {
  return join(await condaPackage("kubernetes-server", "1.34.3", "bin"), "bin", "kube-apiserver");
}

export async function vault() {
  return join(await condaPackage("vault", "1.21.4", "bin"), "bin", "vault");
}

export async function moto() {
  const program = { command: "moto", requirement: "moto[server]", version: "5.2.7", launch: "python -m moto.server" };
  return join(await pythonProgram(program), "bin", "moto");
}
