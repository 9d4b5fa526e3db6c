// The TypeScript compiler takes a few hundred megabytes and cannot be interrupted, so the rewriter runs in this child process.

import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import type { RewriteJob, SdkSource } from "./job.js";

// Most of the compiler's code runs only once, so V8 would interpret it. Compiling all of it at once is faster.
setFlagsFromString("--always-sparkplug");
const { runJob } = await import("./run-job.js");

const lines = createInterface(process.stdin)[Symbol.asyncIterator]();

async function readJsonLine<T>(): Promise<T> {
  const line = await lines.next();
  return JSON.parse(line.value);
}

const job = await readJsonLine<RewriteJob>();
const pendingTarget = readJsonLine<SdkSource>();
process.stdout.write(JSON.stringify(await runJob(job, pendingTarget)));
