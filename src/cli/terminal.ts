import { createInterface } from "node:readline/promises";
import picocolors from "picocolors";
import { usageError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { Report } from "../core/report.js";
import { type Colors, toJson, writeLines } from "../report/printable.js";
import { renderFailure, renderReport, renderVerdict } from "../report/terminal-report.js";
import { type ReportKind, verdictOf } from "../report/verdict.js";
import { CommandLines, type Invocation } from "../system/command-lines.js";
import type { Flags, globalFlags, plansFlag, projectFlags } from "./flags.js";

type Placement = Partial<Flags<typeof projectFlags & typeof plansFlag>> &
  Pick<Invocation, "file" | "temporal" | "namespace">;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The process's streams and signals. Results go to stdout; progress, questions and errors to stderr. */
export class Terminal {
  readonly #stop = new AbortController();

  /** With the flags that this command was given. */
  readonly commands: CommandLines;

  constructor(private readonly flags: Partial<Flags<typeof globalFlags>> & Placement) {
    const { stack: stacks, "config-file": configFile, "runs-dir": runsDir } = flags;
    this.commands = new CommandLines({ ...flags, stacks, configFile, runsDir });
  }

  /** Whether progress can be redrawn in place. */
  get isLive(): boolean {
    return process.stderr.isTTY && !this.flags["non-interactive"] && process.env.TERM !== "dumb";
  }

  colorsFor(stream: NodeJS.WriteStream): Colors {
    const { color = "auto" } = this.flags;
    const { NO_COLOR, TERM } = process.env;
    return picocolors.createColors(
      color === "auto" ? Boolean(stream.isTTY) && !NO_COLOR && TERM !== "dumb" : color === "always",
    );
  }

  /** What a long command needs: a listener that shows its events, and a signal that Ctrl-C aborts. */
  async startProgress(): Promise<{ onEvent: Listener; signal: AbortSignal }> {
    for (const name of STOP_SIGNALS) {
      process.on(name, () => {
        this.warn([this.#stop.signal.aborted ? "Still stopping. A restore is never cut short." : "Stopping."]);
        this.#stop.abort();
      });
    }
    return { onEvent: await this.#listener(), signal: this.#stop.signal };
  }

  get canAsk(): boolean {
    return Boolean(process.stdin.isTTY && process.stderr.isTTY && !this.flags["non-interactive"]);
  }

  /** Fails at once, not after minutes of rehearsal, if nobody could answer. */
  requireSomeoneToAsk(alternatives: string): void {
    if (this.canAsk) return;
    throw usageError("There is no terminal to ask for approval on.", alternatives);
  }

  async confirm(question: string): Promise<boolean> {
    const prompt = createInterface({ input: process.stdin, output: process.stderr });
    const closed = new AbortController();
    prompt.on("close", () => closed.abort()).on("SIGINT", () => prompt.close());
    const signal = AbortSignal.any([closed.signal, this.#stop.signal]);
    const answer = await prompt.question(`${question} [y/N] `, { signal }).catch(() => "");
    prompt.close();
    return /^y(es)?$/i.test(answer.trim());
  }

  /** Prints the document under --json, and otherwise the lines. */
  result(document: unknown, render: (colors: Colors) => readonly string[]): void {
    if (this.flags.json) process.stdout.write(toJson(document));
    else writeLines(process.stdout, render(this.colorsFor(process.stdout)));
  }

  /** With `verdictOnly`, the details have been shown already. */
  report(report: Report, kind: ReportKind, verdictOnly = false): void {
    if (report.error) this.warn(renderFailure(report.error, this.colorsFor(process.stderr)));
    const isBareError = report.error && report.stacks.every(({ hops }) => hops.length === 0) && !report.run;
    const next = isBareError ? verdictOf(report, kind, this.commands).next : undefined;
    if (next && !this.flags.json) this.warn([next]);
    this.result(report, (colors) =>
      isBareError ? [] : (verdictOnly ? renderVerdict : renderReport)(report, kind, colors, this.commands),
    );
  }

  warn(lines: readonly string[]): void {
    writeLines(process.stderr, lines);
  }

  async #listener(): Promise<Listener> {
    const level = this.flags["log-level"];
    if (level) return (await import("../report/log.js")).logEvents(process.stderr, level);
    const { liveProgress, plainProgress } = await import("../report/progress.js");
    return (this.isLive ? liveProgress : plainProgress)(process.stderr, this.colorsFor(process.stderr));
  }
}
