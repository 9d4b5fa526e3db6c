import * as z from "zod";
import { JOURNAL_STEPS } from "../core/events.js";
import { bookmark } from "../pulumi/other-writers.js";
import { processIdentity } from "../system/process-identity.js";

/** `null` stands for a file that is not there. */
const digest = z.string().nullable();

const stack = z.looseObject({
  /** In full for a stack in Pulumi Cloud. Older records have it as it was typed. */
  name: z.string(),
  /** The version that each provider started on. */
  from: z.record(z.string(), z.string()),
  /** The file, in the run's folder, with the export's exact bytes. */
  backup: z.string(),
  /** That file's SHA-256. */
  digest: z.string(),
  /** Fingerprints: of the state that the run found, the one it meant to import, and the one it then read back. */
  before: z.string(),
  intended: z.string(),
  after: z.string().optional(),
  /** True while the stack may hold the run's state: from just before the import until it is called off or undone. */
  written: z.boolean(),
  /** The state is restored, but an import that was cut off may have left its lock, and the user has not been told. */
  mayBeLocked: z.boolean().optional(),
  /** Set from just before an import until the backend has been searched for other writers. */
  importing: z.object({ expected: z.string(), bookmark: bookmark.optional() }).optional(),
  /** Someone else's write that an import replaced, and the file in the run's folder that has their state. */
  overwritten: z.object({ description: z.string(), file: z.string().optional() }).optional(),
});

const file = z.looseObject({
  /** Relative to the project's folder. */
  path: z.string(),
  role: z.enum(["dependencies", "config", "source"]),
  backup: z.string().nullable(),
  mode: z.int().optional(),
  before: digest,
  intended: digest,
  /** The digest that the run left. It is absent while a package manager may be writing, and `before` once restored. */
  after: digest.optional(),
});

const folder = z.looseObject({
  /** Relative to the project's folder. */
  path: z.string(),
  /** True if the entry is for the folder that the link at `path` points to, and not for the link itself. */
  behindLink: z.boolean(),
  /** Digests of its listing. `after` is absent while the run or its rollback may be writing, and `null` if unknown. */
  before: z.string(),
  after: digest.optional(),
});

export const runRecord = z.looseObject({
  formatVersion: z.literal(1),
  id: z.string(),
  project: z.string(),
  /** The project's folder, relative to the run's, by which a renamed project still knows its runs. */
  folder: z.string().optional(),
  /** Where the stacks are kept, without credentials. */
  backend: z.string().optional(),
  startedAt: z.string(),
  finishedAt: z.string().optional(),
  /** A run is `unfinished` from its first write until it has been confirmed or undone. */
  outcome: z.enum(["unfinished", "upgraded", "rolled-back", "abandoned"]),
  targets: z.array(z.object({ provider: z.string(), to: z.string() })),
  salt: z.string(),
  stacks: z.array(stack),
  files: z.array(file),
  /** The folders that the run makes for new files, relative to the project's. */
  newFolders: z.array(z.string()).optional(),
  packages: z.looseObject({
    /** The installed version of each provider's SDK, where it matched the project's files. */
    installed: z.record(z.string(), z.string()),
    /** The installed version of every package that the runtime can put back. */
    versions: z.record(z.string(), z.string()).default({}),
    /** The folders of installed packages that were not there. */
    absent: z.array(z.string()),
    /** The folders of installed packages that the run has saved. */
    folders: z.array(folder).default([]),
    /** Set before anything may install, and cleared when the old packages are back. */
    touched: z.boolean(),
  }),
  /** A git commit of the run's files was asked for, and has not been made yet. */
  uncommitted: z.boolean().optional(),
  journal: z.array(
    z.looseObject({
      step: z.enum(JOURNAL_STEPS),
      stack: z.string().optional(),
      at: z.string(),
      children: z.array(processIdentity),
    }),
  ),
});

type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;

/** Read-only, because a record may be changed only by a transition. */
export type RunRecord = DeepReadonly<z.output<typeof runRecord>>;
export type StackRecord = RunRecord["stacks"][number];
export type FolderRecord = RunRecord["packages"]["folders"][number];
export type FileRecord = RunRecord["files"][number];

/** Each provider with the version that the stack started on, such as `aws 5.42.0`. */
export function startingVersionsOf({ from }: StackRecord): string[] {
  return Object.entries(from).map(([provider, version]) => `${provider} ${version}`);
}

/** The digest that the run left in a file or, if it was cut off before it knew that, the one that it intended. */
export function finalDigestOf({ intended, after }: FileRecord): string | null {
  return after === undefined ? intended : after;
}
