import * as z from "zod";
import { JOURNAL_STEPS } from "../../core/events.js";
import { processIdentity } from "../../system/process-identity.js";

/** `null` stands for a file that is not there. */
const digest = z.string().nullable();

const stack = z.looseObject({
  name: z.string(),
  /** The version that each provider started on. */
  from: z.record(z.string(), z.string()),
  /** The file, in the run's folder, with the export's exact bytes. */
  backup: z.string(),
  /** That file's SHA-256. */
  digest: z.string(),
  /** Fingerprints of the only two states that a rollback takes as its own. */
  before: z.string(),
  intended: z.string(),
  /** Set before the import starts, and cleared when it is known to have written nothing, or has been undone. */
  written: z.boolean(),
});

const file = z.looseObject({
  /** Relative to the project's folder. */
  path: z.string(),
  role: z.enum(["dependencies", "config"]),
  backup: z.string().nullable(),
  mode: z.int().optional(),
  before: digest,
  intended: digest,
  /** What the run left there. Absent while a package manager may be writing the file; `before` once restored. */
  after: digest.optional(),
});

export const runRecord = z.looseObject({
  formatVersion: z.literal(1),
  id: z.string(),
  project: z.string(),
  startedAt: z.string(),
  finishedAt: z.string().optional(),
  /** A run is `unfinished` from its first write until it has been confirmed or undone. */
  outcome: z.enum(["unfinished", "upgraded", "rolled-back", "abandoned"]),
  targets: z.array(z.object({ provider: z.string(), to: z.string() })),
  salt: z.string(),
  stacks: z.array(stack),
  files: z.array(file),
  packages: z.looseObject({
    /** The installed version of each provider's SDK, where it matched the project's files. */
    installed: z.record(z.string(), z.string()),
    /** The installed version of every package that the runtime can put back. */
    versions: z.record(z.string(), z.string()).default({}),
    /** The folders of installed packages that were not there. */
    absent: z.array(z.string()),
    /** Set before anything may install, and cleared when the old packages are back. */
    touched: z.boolean(),
  }),
  journal: z.array(
    z.looseObject({
      step: z.enum(JOURNAL_STEPS),
      stack: z.string().optional(),
      at: z.string(),
      children: z.array(processIdentity),
    }),
  ),
});

export type RunRecord = z.output<typeof runRecord>;
export type StackRecord = RunRecord["stacks"][number];
export type FileRecord = RunRecord["files"][number];
