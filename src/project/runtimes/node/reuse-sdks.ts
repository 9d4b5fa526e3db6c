import { lstat, readdir, realpath, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../../core/json.js";
import { erase } from "../../../system/erase.js";
import { exists, readIfPresent, replaceFile, unlessMissing } from "../../../system/files.js";
import type { Checkout, VersionChange } from "../interface.js";
import { lockfileOf } from "./dependencies.js";
import { recordOf } from "./installed.js";
import { managerOf, npm } from "./managers.js";
import { isPlainInstall } from "./set-versions.js";

const installRecord = z.looseObject({ packages: z.record(z.string(), z.unknown()) });

/** A package whose folder holds its archive and nothing else, and so is the same wherever it lies. */
const unpacked = z.object({
  integrity: z.string(),
  hasInstallScript: z.literal(false).optional(),
  bin: z.undefined().optional(),
});

/**
 * Unpacking an SDK is most of what npm's install costs, and the copy has done it already. So such an SDK is copied from
 * there, with its entry in npm's record. The install still runs, checks that entry against the lockfile, and does the rest.
 */
export async function reuseSdks(checkout: Checkout, copy: Checkout, changes: readonly VersionChange[]): Promise<void> {
  if ((await managerOf(checkout)) !== npm || checkout.localPackages.length > 0) return;
  if (!(await lockfileOf(checkout)) || !(await isPlainInstall(checkout))) return;
  const [record, inCopy] = [await readRecord(checkout), await readRecord(copy)];
  if (!record || !inCopy) return;

  for (const { dependency } of changes) {
    const key = `node_modules/${dependency.packageName}`;
    const [folder, source] = [join(checkout.workspaceRoot, key), join(copy.workspaceRoot, key)];
    if (![record, inCopy].every(({ packages }) => unpacked.safeParse(packages[key]).success)) continue;
    if (!(await standsAlone(folder)) || !(await standsAlone(source))) continue;
    if (await wasWrittenAfter(source, recordOf(copy))) continue;

    const draft = join(dirname(folder), `.${basename(folder)}-upgraded`);
    await erase([draft]);
    const command = { file: "cp", args: ["-RP", "--", source, draft], cwd: checkout.workspaceRoot };
    const work = [checkout.processes.run(command), erase([folder])];
    await Promise.allSettled(work);
    await Promise.all(work);
    await rename(draft, folder);
    record.packages[key] = inCopy.packages[key];
    await replaceFile(recordOf(checkout), `${JSON.stringify(record, null, 2)}\n`);
  }
}

async function readRecord(checkout: Checkout): Promise<z.output<typeof installRecord> | undefined> {
  return installRecord.safeParse(parseJson((await readIfPresent(recordOf(checkout))) ?? "")).data;
}

/** It is behind no link, and holds no other packages. */
async function standsAlone(folder: string): Promise<boolean> {
  return (await unlessMissing(realpath(folder))) === folder && !(await exists(join(folder, "node_modules")));
}

/** The program has run in the copy since its install, and may have written anywhere. */
async function wasWrittenAfter(folder: string, record: string): Promise<boolean> {
  const { ctimeMs: installedAt } = await lstat(record);
  const paths = ["", ...(await readdir(folder, { recursive: true }))];
  const entries = await Promise.all(paths.map((path) => lstat(join(folder, path))));
  return entries.some(({ ctimeMs }) => ctimeMs > installedAt);
}
