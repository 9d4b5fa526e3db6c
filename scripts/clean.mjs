// Removes the last build. npm runs scripts with cmd.exe on Windows, which has no `rm`.
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
