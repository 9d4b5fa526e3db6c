// The compiler takes a few hundred megabytes, and cannot be interrupted. So it runs in this process of its own.
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";

// Most of the compiler runs once, and so would never leave the interpreter.
setFlagsFromString("--always-sparkplug");
const { runJob } = await import("./run-job.js");

const lines = createInterface(process.stdin)[Symbol.asyncIterator]();
const next = async <T>(): Promise<T> => JSON.parse((await lines.next()).value);

process.stdout.write(JSON.stringify(await runJob(await next(), next())));
