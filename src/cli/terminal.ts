import { createInterface } from "node:readline/promises";
import picocolors from "picocolors";
import { usageError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { Notice, Report } from "../core/report.js";
import { toJson, writeLines } from "../report/printable.js";
import { noticeLines } from "../report/terminal-blocks.js";
import type { Colors } from "../report/terminal-layout.js";
import { renderDetails, renderFailure, renderReport, renderVerdict } from "../report/terminal-report.js";
import { type ReportKind, verdictOf } from "../report/verdict.js";
import { CommandLines, type Invocation } from "../system/command-lines.js";
import type { FlagValues, globalFlags, plansFlag, projectFlags } from "./flags.js";

/** The flags that say where things are. Commands that the tool prints repeat them, so that they can be pasted. */
type LocationFlags = Partial<FlagValues<typeof projectFlags & typeof plansFlag>> &
  Pick<Invocation, "file" | "temporal" | "namespace">;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The process's streams and signals. Results go to stdout; progress, questions and errors to stderr. */
export class Terminal {
  readonly #stop = new AbortController();

  /** Builds the command lines that are printed as advice, with the location flags of this command. */
  readonly commands: CommandLines;

  constructor(private readonly flags: Partial<FlagValues<typeof globalFlags>> & LocationFlags) {
    const { stack: stacks, "config-file": configFile, "runs-dir": runsDir } = flags;
    this.commands = new CommandLines({ ...flags, stacks, configFile, runsDir });
  }

  /** Whether progress can be redrawn in place. */
  get isLive(): boolean {
    return process.stderr.isTTY && !this.flags["non-interactive"] && process.env.TERM !== "dumb";
  }

  colorsFor(stream: NodeJS.WriteStream): Colors {
    const { color = "auto" } = this.flags;
    if (color !== "auto") return picocolors.createColors(color === "always");
    const { NO_COLOR, TERM } = process.env;
    return picocolors.createColors(Boolean(stream.isTTY) && !NO_COLOR && TERM !== "dumb");
  }

  /** Returns a listener that shows a long command's progress, and a signal that Ctrl-C aborts. */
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

  /**
   * Throws if nobody could answer a question. Commands call this first, so as not to fail after minutes of rehearsal.
   */
  requireSomeoneToAsk(alternatives: string): void {
    if (this.canAsk) return;
    throw usageError("There is no terminal to ask for approval on.", alternatives);
  }

  async confirm(question: string): Promise<boolean> {
    const prompt = createInterface({ input: process.stdin, output: process.stderr });
    const closed = new AbortController();
    // Ctrl-C, the end of the input and a stop signal all count as "no".
    prompt.on("close", () => closed.abort());
    prompt.on("SIGINT", () => prompt.close());
    const signal = AbortSignal.any([closed.signal, this.#stop.signal]);
    const answer = await prompt.question(`${question} [y/N] `, { signal }).catch(() => "");
    prompt.close();
    return /^y(es)?$/i.test(answer.trim());
  }

  /** Prints a command's result on stdout: the document with --json, and otherwise the rendered lines. */
  result(document: unknown, render: (colors: Colors) => readonly string[]): void {
    if (this.flags.json) process.stdout.write(toJson(document));
    else writeLines(process.stdout, render(this.colorsFor(process.stdout)));
  }

  /**
   * Prints a report as the command's result, and its error on stderr. `proposal` is the earlier report that the user
   * was asked to approve. If that is still on the screen, only the new notices and the verdict are printed.
   */
  report(report: Report, kind: ReportKind, proposal?: Report): void {
    if (report.error) this.warn(renderFailure(report.error, this.colorsFor(process.stderr)));
    if (hasFailedEarly(report)) {
      this.#reportEarlyFailure(report, kind);
      return;
    }
    this.result(report, (colors) => {
      if (!proposal || !process.stdout.isTTY) return renderReport(report, kind, colors, this.commands);
      const notices = noticeLines(noticesSince(proposal, report), colors);
      return [...notices, ...renderVerdict(report, kind, colors, this.commands)];
    });
  }

  /** An early failure leaves stdout empty, except with --json, so any advice follows the error on stderr. */
  #reportEarlyFailure(report: Report, kind: ReportKind): void {
    if (this.flags.json) {
      process.stdout.write(toJson(report));
      return;
    }
    if (hasFindings(report)) this.warn(["", ...renderDetails(report, kind, this.colorsFor(process.stderr))]);
    const { next } = verdictOf(report, kind, this.commands);
    if (next) this.warn([next]);
  }

  warn(lines: readonly string[]): void {
    writeLines(process.stderr, lines);
  }

  async #listener(): Promise<Listener> {
    const level = this.flags["log-level"];
    if (level) {
      const { logEvents } = await import("../report/log.js");
      return logEvents(process.stderr, level);
    }
    const { liveProgress, plainProgress } = await import("../report/progress.js");
    const showProgress = this.isLive ? liveProgress : plainProgress;
    return showProgress(process.stderr, this.colorsFor(process.stderr));
  }
}

/** Whether the command failed before it had a path to show or had begun a run. */
function hasFailedEarly({ error, stacks, run }: Report): boolean {
  return error !== undefined && !run && stacks.every(({ hops }) => hops.length === 0);
}

function hasFindings(report: Report): boolean {
  if (noticesOf(report).length > 0 || report.rewrite?.remaining.length) return true;
  return report.stacks.some(({ anomalies, advisories }) => anomalies.length > 0 || advisories.length > 0);
}

/** The notices of a report, except those whose text the earlier report has too. */
function noticesSince(earlier: Report, report: Report): Notice[] {
  const shown = new Set(noticesOf(earlier).map(({ message }) => message));
  return noticesOf(report).filter(({ message }) => !shown.has(message));
}

function noticesOf(report: Report): Notice[] {
  return [report, ...report.stacks].flatMap(({ notices }) => notices);
}
