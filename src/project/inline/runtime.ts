import { otherRuntime } from "../other/runtime.js";
import { foldersAt, type Runtime } from "../runtime.js";

/** An inline program's SDKs are loaded already, so there is nothing to edit or install. */
export const inlineRuntime: Runtime = {
  ...otherRuntime,
  locate: async ({ folder }) => foldersAt(folder),
  install: async () => {},
};
