// The rehearsal's copy of a project, against a bare `cp` of the same files. BENCH_SCALE=0.01 makes both cases smaller.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redactor } from "../dist/core/state/redactor.js";
import { Program } from "../dist/project/program.js";
import { findProject } from "../dist/project/project.js";
import { PulumiCli } from "../dist/pulumi/cli.js";
import { erase } from "../dist/system/erase.js";
import { Processes } from "../dist/system/processes.js";
import { inRounds, printRow, seconds } from "./measure.mjs";

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const FILES = Math.ceil(50_000 * SCALE);
const MEGABYTES = Math.ceil(2048 * SCALE);

function writeSmallFiles(folder) {
  for (let index = 0; index < FILES; index++) {
    const inner = join(folder, `package-${Math.floor(index / 25)}`);
    mkdirSync(inner, { recursive: true });
    writeFileSync(join(inner, `${index}.js`), randomBytes(2048));
  }
}

function writeLargeFiles(folder) {
  mkdirSync(folder);
  for (let index = 0; index < MEGABYTES; index++)
    appendFileSync(join(folder, `image-${Math.floor(index / 256)}.tar`), randomBytes(2 ** 20));
}

async function benchOne(measure, fill) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "bench-copy-")));
  const [repository, copy] = [join(root, "repository"), join(root, "copy")];
  try {
    mkdirSync(join(repository, "infra"), { recursive: true });
    writeFileSync(join(repository, "infra/Pulumi.yaml"), "name: bench\nruntime: nodejs\n");
    writeFileSync(join(repository, "infra/package.json"), "{}");
    execFileSync("git", ["init", "--quiet", repository]);
    fill(join(repository, "app"));
    const processes = new Processes({ env: {}, timeoutMs: 3_600_000, redactor: new Redactor(), emit: () => {} });
    const tools = { processes, pulumi: new PulumiCli({ processes }) };
    const program = await Program.open(await findProject(join(repository, "infra")), tools);

    const timed = (work) => async () => {
      await erase([copy]);
      mkdirSync(copy);
      // Neither is to pay for the other's writes.
      execFileSync("sync");
      return seconds(work);
    };
    const { ours, bare } = await inRounds(ROUNDS, {
      ours: timed(() => program.copyTo(copy)),
      bare: timed(() => execFileSync("cp", ["-RPp", "--reflink=auto", repository, copy])),
    });
    printRow(`${measure}, against \`cp\``, { values: ours, against: bare });
  } finally {
    await erase([root]);
  }
}

export async function benchCopy() {
  await benchOne(`A copy of ${FILES.toLocaleString("en")} files`, writeSmallFiles);
  await benchOne(`A copy of ${MEGABYTES.toLocaleString("en")} MB`, writeLargeFiles);
}
