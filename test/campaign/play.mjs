// Plays one case: the upgrade, its faults, what the user is told to do, and the checks.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { diceOf, pick } from "./cases.mjs";
import { checkCanary, checkContents, checkLeftovers } from "./checks.mjs";
import { mountDisks } from "./disks.mjs";
import { INJECTIONS } from "./injections.mjs";
import { markOf, processesOf, signal } from "./processes.mjs";
import { isRollback, isTool, isUpgrade, nextCommands } from "./user.mjs";

const MAX_COMMANDS = 10;
const PATIENCE_MS = 300_000;
const BLOCKED = 7;

/** Returns the case's `outcome`, the faults that were `injected`, its `findings` and a `transcript`. */
export async function play(fixture, plan) {
  const unmount = [plan.fault, plan.second].includes("full-disk") ? mountDisks(fixture) : undefined;
  try {
    fixture.reset();
    return await new Case(fixture, plan).play();
  } finally {
    for (const { pid } of processesOf(fixture)) signal(pid, "SIGKILL");
    unmount?.();
  }
}

class Case {
  transcript = [];
  findings = [];
  injected = [];
  /** The stacks that a colleague has written. */
  written = new Set();
  lasting = [];

  constructor(fixture, plan) {
    Object.assign(this, { fixture, plan, roll: diceOf(plan.seed) });
  }

  async play() {
    const { fixture, plan } = this;
    this.due = this.firstFault();
    let outcome = await this.follow(fixture.upgrade);
    const hasStopped = outcome === "began" && this.findings.length === 0;
    if (hasStopped && plan.triesAgain) {
      outcome = await this.follow(fixture.upgrade);
      if (outcome !== "upgraded") this.findings.push("the upgrade fails although the fault is over");
    }
    return { outcome, injected: this.injected, findings: [...new Set(this.findings)], transcript: this.transcript };
  }

  /** A fault strikes some time after one of the tool's commands has started, which repeats better than a time of day. */
  firstFault() {
    const { fault, second, whileWriting } = this.plan;
    const { timeline } = this.fixture;
    const end = fault === "failing-install" ? timeline.findLastIndex(({ line }) => /^npm/.test(line)) : timeline.length;
    const choices = [...timeline.keys()].filter((index) => index < end && (!whileWriting || timeline[index].isWriting));
    const commands = pick(this.roll("command"), choices);
    const delay = this.roll("delay") * timeline[commands].milliseconds;
    return { fault, commands, delay, roll: this.roll, mustFail: second !== undefined };
  }

  secondFault() {
    const roll = (name) => this.roll(`second ${name}`);
    const commands = pick(roll("command"), [1, 2, 3, 4]) * this.fixture.stacks.length;
    return { fault: this.plan.second, commands, delay: roll("delay") * 400, roll, inRollback: true };
  }

  /** Runs a command, and then all that the tool asks for. Returns the outcome that it has claimed, once that is checked. */
  async follow(first) {
    let outcome = "began";
    let lines = [first];
    for (let count = 0; lines.length > 0; count++) {
      const [line, ...waiting] = lines;
      if (count === MAX_COMMANDS) return this.findings.push("the printed commands lead nowhere") && outcome;
      const result = await this.run(line);
      this.findings.push(...checkCanary(this.fixture, result.output));
      if (isTool(line)) this.findings.push(...this.checkReport(result));
      if (isUpgrade(line) || isRollback(line)) outcome = isUpgrade(line) && result.code === 0 ? "upgraded" : "began";
      lines = nextCommands(line, result, waiting, this.fixture.upgrade);
    }
    this.due = undefined;
    this.findings.push(...checkLeftovers(this.fixture), ...(await checkContents(this.fixture, outcome, this.written)));
    return outcome;
  }

  checkReport({ code, signal, output }) {
    const hasCrashed = this.injected.includes("provider-crash");
    return [
      /Please report it|^\s+at .*dist\//m.test(output) && "the tool failed in a way that it does not expect",
      code === BLOCKED && !hasCrashed && "the upgrade is blamed for a fault that is not its own",
      code !== 0 && !signal && !/again|`upgrade-stack |set TMPDIR/.test(output) && "a failure ends without a next step",
    ].filter(Boolean);
  }

  async run(line) {
    const { fixture } = this;
    this.transcript.push(`$ ${line}`);
    const tool = fixture.spawn("sh", ["-c", `exec ${line}`], { cwd: fixture.dir, env: markOf(fixture) });
    const disarm = isTool(line) ? this.arm(tool, line) : undefined;
    const watchdog = setTimeout(() => this.findings.push("the tool hangs") && tool.kill("SIGKILL"), PATIENCE_MS);
    const { code, signal, stdout, stderr } = await tool.result;
    clearTimeout(watchdog);
    disarm?.();
    for (const end of this.lasting.splice(0)) await end();
    const output = stderr + stdout;
    this.transcript.push(`${output}[${signal ?? `exit ${code}`}]`);
    return { code, signal, output };
  }

  /** Counts the tool's commands, and strikes when a fault is due. Returns the function that stops it. */
  arm(tool, line) {
    let count = 0;
    let timer;
    const strike = () => {
      clearTimeout(timer);
      if (tool.exitCode !== null || tool.signalCode) return;
      const { fault, inRollback, ...terms } = this.due;
      const done = INJECTIONS[fault]({ fixture: this.fixture, tool, written: this.written, ...terms });
      timer = done ? undefined : setTimeout(strike, 20);
      if (!done) return;
      this.transcript.push(`# ${done.what}, at command ${count}${inRollback ? " of the rollback" : ""}`);
      this.injected.push(fault);
      if (done.end) this.lasting.push(done.end);
      this.due = !inRollback && this.plan.second ? this.secondFault() : undefined;
      count = 0;
    };
    const wait = () => {
      if (count === this.due?.commands) timer = setTimeout(strike, this.due.delay);
    };
    const stop = this.fixture.onCommand(() => {
      if (!this.due || (this.due.inRollback && !isRollback(line) && !this.isRestoring())) return;
      // This run is faster than the timed one.
      if (timer) return strike();
      count++;
      wait();
    });
    wait();
    return () => stop(clearTimeout(timer));
  }

  isRestoring() {
    const { dir, exists, read } = this.fixture;
    const runs = exists(".upgrade-stack") ? readdirSync(join(dir, ".upgrade-stack")) : [];
    const records = runs.map((run) => join(".upgrade-stack", run, "run.json")).filter(exists);
    return records.some((record) => read(record).includes('"restore-'));
  }
}
