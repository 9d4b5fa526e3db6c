// Ten stacks of one project against one, on a provider that takes a second a call.
import { sandbox } from "../test/support/sandbox.mjs";
import { NEWEST_CLI } from "../test/support/toolchain/pulumi.mjs";
import { inRounds, printRow } from "./measure.mjs";
import { ROUNDS, startingPoint, untuned, withCleanup } from "./procedures.mjs";

const STACKS = Array.from({ length: 10 }, (_, index) => `stack-${index + 1}`);

export async function benchStacks() {
  await withCleanup(async (cleanup) =>
    compare(await sandbox({ cli: NEWEST_CLI, passphrase: true, stacks: STACKS, cleanup })),
  );
}

async function compare(box) {
  const { timeTool } = await startingPoint(untuned(box), box);
  box.setRules([{ method: ["CheckConfig", "DiffConfig", "Configure", "Check", "Diff", "Read"], delay: 1000 }]);

  const upgrade = (stacks, concurrency) => {
    const words = [...stacks.flatMap((stack) => ["--stack", stack]), "--concurrency", String(concurrency)];
    return () => timeTool(["--provider", "acme", "--to", "3.0.0", ...words, "--yes"], "upgraded");
  };
  const { one, ten } = await inRounds(ROUNDS, { one: upgrade(STACKS.slice(0, 1), 1), ten: upgrade(STACKS, 10) });
  printRow("ten stacks under --concurrency 10, against one", { values: ten, against: one, target: 3.5 });
}
