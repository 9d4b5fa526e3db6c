import { openWorkspace } from "../../../pulumi/automation.js";
import { foldersAt, type Runtime } from "../interface.js";
import { npmReleases } from "../node/registry.js";

/** The runtime for languages whose manifest the user must edit. The preview shows which version the program is on. */
export const otherRuntime: Runtime = {
  locate: async ({ programFolder }) => foldersAt(programFolder),
  dependencies: async () => [],
  files: async () => [],
  installFolders: () => [],
  setVersions: async () => [],
  install: async ({ pulumi, project }) => {
    const workspace = await openWorkspace(pulumi, { cwd: project.folder });
    await pulumi.processes.retry(() => workspace.install());
  },
  installedPackages: async () => ({}),
  restorePackages: async () => {},
  published: npmReleases,
};

/** An inline program's SDKs are loaded already, so there is nothing to edit or install. */
export const inlineRuntime: Runtime = {
  ...otherRuntime,
  locate: async ({ folder }) => foldersAt(folder),
  install: async () => {},
};
