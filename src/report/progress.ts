import { createLogUpdate } from "log-update";
import { describeRunning, type Listener, type Task, type UpgradeEvent } from "../core/events.js";
import type { HopReport } from "../core/report.js";
import { printable, writeLines } from "./printable.js";
import type { Colors } from "./terminal-layout.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

function labelOf({ stack, label }: Task): string {
  return printable(stack ? `${stack}: ${label}` : label);
}

/** Describes a path as `aws 5.0.0 → 6.0.0 → 7.0.0, then eks 3.0.0 → 4.0.0`. */
function describePath(hops: readonly Pick<HopReport, "provider" | "from" | "version">[]): string {
  let text = "";
  for (const [index, { provider, from, version }] of hops.entries()) {
    if (index === 0) text += `${provider} ${from}`;
    else if (hops[index - 1]?.provider !== provider) text += `, then ${provider} ${from}`;
    text += ` → ${version}`;
  }
  return text;
}

/** The line that stays on the screen after an event, if there is one. */
function lastingLine(event: UpgradeEvent, colors: Colors): string | undefined {
  switch (event.type) {
    case "path":
      if (event.hops.length === 0) return undefined;
      return colors.cyan(printable(`${event.stack}: ${describePath(event.hops)}`));
    case "task-ended": {
      const seconds = (event.milliseconds / 1000).toFixed(1);
      if (event.cancelled) return colors.dim(`- ${labelOf(event.task)} (stopped after ${seconds} s)`);
      const mark = event.ok ? colors.green("✓") : colors.red("✗");
      return `${mark} ${labelOf(event.task)} ${colors.dim(`(${seconds} s)`)}`;
    }
    case "retry":
      return colors.yellow(`Trying again: ${printable(event.reason)}`);
    default:
      return undefined;
  }
}

function plainLine(event: UpgradeEvent, colors: Colors): string | undefined {
  if (event.type === "task-started") return `· ${labelOf(event.task)}`;
  if (event.type === "task-running") return `· ${labelOf(event.task)} ${colors.dim(`(${describeRunning(event)})`)}`;
  return lastingLine(event, colors);
}

/** For logs and pipes: a line when a task starts, one when it ends, and some in between if it takes long. */
export function plainProgress(stream: NodeJS.WritableStream, colors: Colors): Listener {
  return (event) => {
    const line = plainLine(event, colors);
    if (line) writeLines(stream, [line]);
  };
}

interface RunningTask {
  label: string;
  started: number;
  done?: number;
  total?: number;
}

/** For terminals: running tasks are redrawn in place, below those that have ended. */
export function liveProgress(stream: NodeJS.WriteStream, colors: Colors): Listener {
  const draw = createLogUpdate(stream, { showCursor: true });
  const running = new Map<number, RunningTask>();
  let timer: NodeJS.Timeout | undefined;
  const redraw = (): void => {
    const now = Date.now();
    const spinner = colors.cyan(SPINNER[Math.floor(now / FRAME_MS) % SPINNER.length]);
    const lines = [...running.values()].map(({ label, started, done, total }) => {
      const details = describeRunning({ milliseconds: now - started, done, total });
      return `${spinner} ${label} ${colors.dim(`(${details})`)}`;
    });
    draw(lines.join("\n"));
  };

  return (event) => {
    if (event.type === "task-started") running.set(event.task.id, { label: labelOf(event.task), started: Date.now() });
    if (event.type === "task-progress") {
      const task = running.get(event.task.id);
      if (task) running.set(event.task.id, { ...task, done: event.done, total: event.total });
    }
    if (event.type === "task-ended") running.delete(event.task.id);
    const line = lastingLine(event, colors);
    if (line) {
      draw.clear();
      writeLines(stream, [line]);
    }
    if (running.size > 0) {
      timer ??= setInterval(redraw, FRAME_MS).unref();
    } else {
      clearInterval(timer);
      timer = undefined;
    }
  };
}
