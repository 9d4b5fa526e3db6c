// What a seed stands for. Nothing here depends on the machine, so a seed names the same case everywhere.
import { createHash } from "node:crypto";

const SETUPS = { npm: 16, rewrite: 14, yaml: 24, "two-at-once": 10, "two-in-turn": 13, cloud: 20, kubernetes: 3 };

const FAULTS = {
  "kill-tool": 3,
  "kill-group": 1,
  "kill-all": 3,
  "kill-child": 4,
  "full-disk": 4,
  "held-lock": 1,
  "other-writer": 3,
  "provider-crash": 2,
  "failing-install": 1,
};

/** After these, there is something to roll back. */
const CAUSES_OF_A_ROLLBACK = ["kill-tool", "kill-group", "kill-all", "provider-crash", "failing-install"];

/** A YAML project installs nothing. Pulumi's own plugin obeys no rule of the stand-ins, and so leaves no mark of a writer. */
const IMPOSSIBLE = {
  yaml: ["failing-install"],
  "two-in-turn": ["failing-install"],
  kubernetes: ["failing-install", "other-writer", "provider-crash"],
};

/** Numbers in [0, 1), each fixed by the seed and by its name. */
export const diceOf = (seed) => (name) =>
  createHash("sha256").update(`${seed} ${name}`).digest().readUInt32BE() / 2 ** 32;

export const pick = (roll, choices) => choices[Math.floor(roll * choices.length)];

const weighted = (weights) => Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

export function caseOf(seed) {
  const roll = diceOf(seed);
  const setup = pick(roll("setup"), weighted(SETUPS));
  const faults = weighted(FAULTS).filter((fault) => !IMPOSSIBLE[setup]?.includes(fault));
  const fault = pick(roll("fault"), faults);
  const hasSecond = CAUSES_OF_A_ROLLBACK.includes(fault) && roll("has second") < 0.45;
  return {
    seed,
    setup,
    fault,
    second: hasSecond ? pick(roll("second"), faults) : undefined,
    /** Most of the risk is in the part of a run that writes, so that gets more than its share. */
    whileWriting: hasSecond || roll("while writing") < 0.5,
    /** Whether the user, told that all is as it began, upgrades again. */
    triesAgain: roll("again") < 0.1,
  };
}
