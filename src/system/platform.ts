import { usageError } from "../core/errors.js";

export const IS_MACOS = process.platform === "darwin";

/** Windows has neither the process groups that let a run stop its children, nor `sh`, `cp` and `mkfifo`. */
export function requireSupportedPlatform(): void {
  if (process.platform !== "win32") return;
  throw usageError(
    "On Windows, upgrade-stack needs WSL.",
    "Install Node, Pulumi and upgrade-stack inside WSL, and run it there. `wsl --install` sets WSL up.",
  );
}
