import { npmReleases } from "../node/registry.js";
import type { Runtime } from "../runtime.js";

/** For languages whose manifest the user edits. The preview shows which version the program is on. */
export const otherRuntime: Runtime = {
  locate: async ({ programFolder }) => ({ manifestFolder: programFolder, workspaceRoot: programFolder }),
  dependencies: async () => [],
  files: async () => [],
  installFolders: () => [],
  setVersions: async () => [],
  install: async ({ pulumi, project }) => {
    await (await pulumi.workspace({ cwd: project.folder })).install();
  },
  prepareCopy: async () => {},
  published: npmReleases,
};
