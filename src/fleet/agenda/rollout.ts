import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { usageError } from "../../core/errors.js";
import type { Target } from "../../core/report.js";
import { RUNS_FOLDER } from "../../runs/run-store.js";
import { readRecord, writePrivate } from "../../system/files.js";
import { hideFromGit } from "../../system/write-whole.js";
import type { Fleet } from "../config/open-fleet.js";
import { stackFlagsSchema } from "./stack-flags.js";

const rolloutSchema = z.object({
  formatVersion: z.literal(1),
  id: z.string(),
  startedAt: z.string(),
  /** The versions as they were requested, which may be ranges or `latest`. */
  requests: z.array(z.object({ provider: z.string(), to: z.string() })),
  /** The exact versions that the requests were resolved to. */
  targets: z.array(z.object({ provider: z.string(), to: z.string() })),
  /** Each state moves to the version that its program is on, so `targets` can have several of one provider. */
  followsPrograms: z.boolean().optional(),
  /** Edits are proposed, and a state moves only once they are merged. */
  proposes: z.boolean().optional(),
  /** The folders of the projects whose proposals the latest pass left unmerged. */
  awaitingMerge: z.array(z.string()).optional(),
  /** By stack id. */
  stackFlags: z.record(z.string(), stackFlagsSchema).optional(),
  /** How the latest pass ended: with work still to start, with only failures and merges left, or with nothing to do. */
  progress: z.enum(["open", "stuck", "complete"]),
  /**
   * When each stack's soak began, by stack id. It is stored so that a deleted run or a later deployment cannot move it.
   */
  upgradedAt: z.record(z.string(), z.string()).optional(),
});

const approvalsSchema = z.object({ formatVersion: z.literal(1), rollout: z.string(), waves: z.array(z.string()) });

/**
 * One upgrade of a fleet to given versions, in as many passes as it takes. Each stack's progress is in its own runs.
 */
export type Rollout = z.output<typeof rolloutSchema>;

export function newRollout(requests: Target[], targets: Target[], now: number): Rollout {
  const startedAt = new Date(now).toISOString();
  const id = `${startedAt.slice(0, 10).replaceAll("-", "")}-${randomBytes(3).toString("hex")}`;
  return { formatVersion: 1, id, startedAt, requests, targets, progress: "open" };
}

/**
 * Stores a fleet's rollout in the runs folder. Approvals have their own file, because they can arrive during a pass.
 */
export class RolloutStore {
  readonly folder: string;

  constructor({ root, file, options }: Fleet) {
    this.folder = join(options.runsDir ?? join(root, RUNS_FOLDER), `fleet-${file.name}`);
  }

  async create(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    hideFromGit(this.folder);
  }

  /** The rollout that the next pass continues. */
  async unfinished(): Promise<Rollout | undefined> {
    const latest = await this.#read("rollout.json", rolloutSchema);
    return latest?.progress === "complete" ? undefined : latest;
  }

  save(latest: Rollout): Promise<void> {
    return this.#write("rollout.json", latest);
  }

  async approvedWaves({ id }: Rollout): Promise<string[]> {
    const approvals = await this.#read("approvals.json", approvalsSchema);
    return approvals?.rollout === id ? approvals.waves : [];
  }

  async approve(rollout: Rollout, newWaves: readonly string[]): Promise<void> {
    const approved = await this.approvedWaves(rollout);
    const waves = [...new Set([...approved, ...newWaves])];
    await this.#write("approvals.json", { formatVersion: 1, rollout: rollout.id, waves });
  }

  async #write(name: string, document: object): Promise<void> {
    await this.create();
    await writePrivate(join(this.folder, name), `${JSON.stringify(document, null, 2)}\n`);
  }

  #read<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const hint = "Remove it, and the next pass starts afresh.";
    return readRecord(join(this.folder, name), schema, { what: "record", hint });
  }
}

export function requireGatedWave({ file }: Fleet, wave: string): void {
  const gated = file.waves.filter(({ approval }) => approval).map(({ name }) => name);
  if (gated.includes(wave)) return;
  const hint = gated.length > 0 ? `These do: ${gated.join(", ")}.` : undefined;
  throw usageError(`No wave named ${wave} needs approval.`, hint);
}

/** Approves a wave of the current rollout. A later rollout has other versions, and needs its own approval. */
export async function approveWave(fleet: Fleet, wave: string): Promise<Rollout> {
  requireGatedWave(fleet, wave);
  const store = new RolloutStore(fleet);
  const rollout = await store.unfinished();
  if (!rollout) throw usageError("No rollout is under way.", `Start one with \`${fleet.commands.fleet("upgrade")}\`.`);
  await store.approve(rollout, [wave]);
  return rollout;
}
