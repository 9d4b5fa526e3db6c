// Timing, and the table that the benchmarks print.

export async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export const middleOf = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Takes each measure once a round, so that a machine whose speed drifts treats them alike. */
export async function inRounds(count, measures) {
  const results = Object.fromEntries(Object.keys(measures).map((name) => [name, []]));
  for (let round = 0; round < count; round++)
    for (const [name, measure] of Object.entries(measures)) results[name].push(await measure());
  return results;
}

export async function median(count, measure) {
  return middleOf((await inRounds(count, { measure })).measure);
}

export const inSeconds = (time) => `${time.toFixed(time < 10 ? 2 : 1)} s`;

export function printHeader() {
  console.log("| Measure | Measured | Against | Ratio | Range | Target |\n| --- | --- | --- | --- | --- | --- |");
}

/** `values` and `against` hold one figure a round. A row with no `target` is only reported. */
export function printRow(measure, { values, against, target, format = inSeconds }) {
  const ratio = middleOf(values) / middleOf(against);
  const ratios = values.map((value, round) => value / against[round]);
  const range = ratios.length > 1 ? `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}` : "";
  const verdict = target === undefined ? "none" : `${target}: ${ratio <= target ? "met" : "**missed**"}`;
  const cells = [measure, format(middleOf(values)), format(middleOf(against)), ratio.toFixed(2), range, verdict];
  console.log(`| ${cells.join(" | ")} |`);
}
