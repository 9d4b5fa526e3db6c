// Stand-ins for the tools of macOS that differ from Linux's. Each logs its command line.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderOnPath } from "../toolchain/cache.mjs";

export const HARDWARE_ID = "6F1E0C52-3B7A-5D48-9A10-2C4E8B7D9F31";

const REAL_CP = join(folderOnPath("cp"), "cp");
const REAL_PS = join(folderOnPath("ps"), "ps");

/**
 * Writes `cp`, `ps` and `ioreg` into `bin`, and returns a function that lists the calls of one. Without `canClone`,
 * `cp -c` fails as it does on an older system whose disk is not APFS. `psSeconds` is how long each `ps` takes.
 */
export function installMacTools(bin, { canClone = true, psSeconds = 0 } = {}) {
  const log = join(bin, "macos-tools.log");
  const onClone = canClone ? "shift" : 'echo "cp: $2: clonefile failed: Operation not supported" >&2; exit 1';
  const scripts = {
    cp: `if [ "$1" = -c ]; then ${onClone}; fi\nexec '${REAL_CP}' "$@"`,
    ps: `sleep ${psSeconds}\nexec '${REAL_PS}' "$@"`,
    ioreg: `[ "$*" = "-rd1 -c IOPlatformExpertDevice" ] || exit 1
echo '+-o Mac  <class IOPlatformExpertDevice, id 0x100000116, registered, matched, active, busy 0 (0 ms), retain 34>
    {
      "IOPlatformSerialNumber" = "C02000000000"
      "IOPlatformUUID" = "${HARDWARE_ID}"
    }'`,
  };
  writeFileSync(log, "");
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >> '${log}'\n${script}\n`, { mode: 0o755 });
  }
  return (name) =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter((line) => line.startsWith(`${name} `));
}
