import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, UpgradeError, usageError } from "../core/errors.js";
import { describePaths, isBlocked } from "../core/path/describe-paths.js";
import { patchPaths } from "../core/repair/patch-paths.js";
import { type Report, reportOf, type StackReport, type Target } from "../core/report.js";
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
    const { stack, original, ...about } = await readPaths(options, reached);
    const schemas = await readSchemas(options, about.targets);
    const described = describePaths(stack, about.targets);
    if (isBlocked(stack.paths)) return reportOf([described], about);
    reached(reportOf([described], about));

    const { state, hops, anomalies, notices } = patchPaths(stack.state, stack.paths, schemas);
    const isChanged = hops.some(({ patches }) => patches.length > 0);
    const status = anomalies.length > 0 ? "blocked" : isChanged ? "upgraded" : "up-to-date";
    const found: StackReport = { ...described, status, hops, anomalies, notices: described.notices.concat(notices) };
    const report = maskedOffline(found, stack.state, [schemas?.target ?? [], schemas?.old ?? []].flat());
    // A state with a patch left out must not pass for a patched one.
    if (anomalies.some(({ kind }) => kind === "encrypted")) return reportOf([report], about);

    if (state.deployment?.pending_operations?.length) {
      const message =
        "The state has pending operations, which an import erases. Settle them first, with `pulumi refresh`.";
      report.notices.push({ kind: "recovery", message });
    }
    reached(reportOf([{ ...report, status: "failed" }], about));
    await writeState(resolve(options.cwd ?? ".", options.out), withoutVersionInputs(state, original)).catch((error) => {
      throw new UpgradeError("bad-input", `${options.out}: cannot be written: ${messageOf(error)}`);
    });
    return reportOf([report], { ...about, files: [options.out] });
  });
}

async function readSchemas(
  { cwd = ".", schema, oldSchema }: PatchOptions,
  [only, ...others]: readonly Target[],
): Promise<Schemas | undefined> {
  if (oldSchema && !schema) throw usageError("--old-schema goes with --schema.");
  if (!schema || !only) return undefined;
  if (others.length > 0) throw usageError("--schema goes with one --provider only.");
  const read = async (file: string): Promise<Schema> =>
    parseSchema(await readInput(resolve(cwd, file), MAX_STATE_BYTES), file, only.provider);
  return { target: await read(schema), old: oldSchema ? await read(oldSchema) : undefined };
}

async function writeState(path: string, state: State): Promise<void> {
  // The write renames a new file into place, which would take the place of a pipe or a device.
  if ((await unlessMissing(stat(path)))?.isFile() === false) throw new Error("it is not a regular file");
  await writePrivate(path, `${JSON.stringify(state, null, 4)}\n`);
}
