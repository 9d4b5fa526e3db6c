// `npm run bench`, or `npm run bench -- offline` for one part.
// BENCH_ROUNDS sets how often each upgrade is timed, and BENCH_TRACE=1 prints each run's timeline.
import { cpus } from "node:os";
import { benchCommands } from "./commands.mjs";
import { benchCopy } from "./copy.mjs";
import { benchLanguages } from "./languages.mjs";
import { printHeader } from "./measure.mjs";
import { benchOffline } from "./offline.mjs";
import { benchProviders } from "./providers.mjs";
import { benchRewrite } from "./rewrite.mjs";
import { benchStacks } from "./stacks.mjs";
import { benchUpgrades } from "./upgrade.mjs";

const PARTS = {
  upgrades: benchUpgrades,
  languages: benchLanguages,
  providers: benchProviders,
  commands: benchCommands,
  stacks: benchStacks,
  offline: benchOffline,
  copy: benchCopy,
  rewrite: benchRewrite,
};

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
printHeader();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
