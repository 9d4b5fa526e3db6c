import { foldersAt, type Runtime } from "../runtimes/interface.js";
import { otherRuntime } from "../runtimes/other/runtime.js";

/** An inline program's SDKs are loaded already, so there is nothing to edit or install. */
export const inlineRuntime: Runtime = {
  ...otherRuntime,
  locate: async ({ folder }) => foldersAt(folder),
  install: async () => {},
};
