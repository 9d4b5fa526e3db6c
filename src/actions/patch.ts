import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, UpgradeError, usageError } from "../core/errors.js";
import { describePaths, isBlocked } from "../core/path/describe-paths.js";
import { patchPaths } from "../core/repair/patch-paths.js";
import { type Report, reportOf, type StackReport, type Status, type Target } from "../core/report.js";
import type { Schemas } from "../core/rewrite/schema-change.js";
import { withoutVersionInputs } from "../core/state/pin.js";
import { parseSchema, type Schema } from "../core/state/schema.js";
import type { State } from "../core/state/state.js";
import { MAX_STATE_BYTES, readInput, unlessMissing, writePrivate } from "../system/files.js";
import { type ExportOptions, maskedOffline, readPaths } from "./path-of-export.js";
import { reporting } from "./reporting.js";

export interface PatchOptions extends ExportOptions {
  out: string;
  schema?: string;
  oldSchema?: string;
}

/** Applies the patches that are due, and the repairs that a schema calls for. Provider versions stay as they are. */
export function patchExport(options: PatchOptions): Promise<Report> {
  return reporting(options, async (reached) => {
    const { stack, original, targets, notices } = await readPaths(options, reached);
    const reportOn = (stackReport: StackReport, files: string[] = []): Report =>
      reportOf([stackReport], { targets, notices, files });
    const schemas = await readSchemas(options, targets);
    const described = describePaths(stack, targets);
    if (isBlocked(stack.paths)) return reportOn(described);
    reached(reportOn(described));

    const patched = patchPaths(stack.state, stack.paths, schemas);
    const { state, hops, anomalies } = patched;
    const allNotices = [...described.notices, ...patched.notices];
    const unmasked = { ...described, status: statusOf(patched), hops, anomalies, notices: allNotices };
    const report = maskedOffline(unmasked, stack.state, schemas);
    // A patch that needs an encrypted value is left out. Such a state is not written, lest it pass for a patched one.
    if (anomalies.some(({ kind }) => kind === "encrypted")) return reportOn(report);

    if (state.deployment?.pending_operations?.length) {
      const message =
        "The state has pending operations, which an import erases. Settle them first, with `pulumi refresh`.";
      report.notices.push({ kind: "recovery", message });
    }
    reached(reportOn({ ...report, status: "failed" }));
    await writeState(resolve(options.cwd ?? ".", options.out), withoutVersionInputs(state, original)).catch((error) => {
      throw new UpgradeError("bad-input", `${options.out}: cannot be written: ${messageOf(error)}`);
    });
    return reportOn(report, [options.out]);
  });
}

function statusOf({ hops, anomalies }: Pick<StackReport, "hops" | "anomalies">): Status {
  if (anomalies.length > 0) return "blocked";
  return hops.some(({ patches }) => patches.length > 0) ? "upgraded" : "up-to-date";
}

async function readSchemas(
  { cwd = ".", schema, oldSchema }: PatchOptions,
  targets: readonly Target[],
): Promise<Schemas | undefined> {
  if (oldSchema && !schema) throw usageError("--old-schema goes with --schema.");
  const [target] = targets;
  if (!schema || !target) return undefined;
  if (targets.length > 1) throw usageError("--schema goes with one --provider only.");
  const read = async (file: string): Promise<Schema> =>
    parseSchema(await readInput(resolve(cwd, file), MAX_STATE_BYTES), file, target.provider);
  return { target: await read(schema), old: oldSchema ? await read(oldSchema) : undefined };
}

async function writeState(path: string, state: State): Promise<void> {
  // The write renames a new file into place, which would take the place of a pipe or a device.
  const existing = await unlessMissing(stat(path));
  if (existing && !existing.isFile()) throw new Error("it is not a regular file");
  await writePrivate(path, `${JSON.stringify(state, null, 4)}\n`);
}
