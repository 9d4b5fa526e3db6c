// Timing, and the table that the benchmarks print.

export async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export async function median(times, measure) {
  const results = [];
  while (results.length < times) results.push(await measure());
  return results.sort((a, b) => a - b)[Math.floor(times / 2)];
}

export const inSeconds = (time) => `${time.toFixed(time < 10 ? 2 : 1)} s`;

export function printHeader() {
  console.log("| Measure | Measured | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |");
}

/** A row with no `target` is only reported. */
export function printRow(measure, { value, against, target, format = inSeconds }) {
  const ratio = value / against;
  const verdict = target === undefined ? "none" : `${target}: ${ratio <= target ? "met" : "**missed**"}`;
  console.log(`| ${measure} | ${format(value)} | ${format(against)} | ${ratio.toFixed(2)} | ${verdict} |`);
}
