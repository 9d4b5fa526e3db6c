// Ten stacks of one project against one, on a provider that takes a second a call.
import { sandbox } from "../test/support/sandbox.mjs";
import { NEWEST_CLI } from "../test/support/toolchain/pulumi.mjs";
import { inRounds, printRow, seconds } from "./measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const STACKS = Array.from({ length: 10 }, (_, index) => `stack-${index + 1}`);

export async function benchStacks() {
  let close;
  const box = await sandbox({ cli: NEWEST_CLI, passphrase: true, stacks: STACKS, cleanup: (each) => (close = each) });
  try {
    await compare(box);
  } finally {
    await close();
  }
}

async function compare(box) {
  // The tests' tuning of Go would flatter the side that makes more Pulumi calls.
  for (const name of ["GOGC", "GOMEMLIMIT"]) delete box.env[name];
  const inRoot = (script) => box.run("sh", "-ec", script, { cwd: box.root });
  await inRoot("mkdir saved; cp -a project backend saved");
  box.setRules([{ method: ["CheckConfig", "DiffConfig", "Configure", "Check", "Diff", "Read"], delay: 1000 }]);

  const upgrade = (stacks, concurrency) => async () => {
    const words = [...stacks.flatMap((stack) => ["--stack", stack]), "--concurrency", String(concurrency)];
    const time = await seconds(async () => {
      const { json, stdout } = await box.cli("--provider", "acme", "--to", "3.0.0", ...words, "--yes", "--json");
      if (json.status !== "upgraded") throw new Error(stdout);
    });
    await inRoot("rm -rf project backend; cp -a saved/project saved/backend .");
    return time;
  };
  const { one, ten } = await inRounds(ROUNDS, { one: upgrade(STACKS.slice(0, 1), 1), ten: upgrade(STACKS, 10) });
  printRow("ten stacks under --concurrency 10, against one", { values: ten, against: one, target: 3.5 });
}
