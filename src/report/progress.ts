import { createLogUpdate } from "log-update";
import type { Listener, Task, UpgradeEvent } from "../core/events.js";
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
      const mark = event.ok ? colors.green("✓") : colors.red("✗");
      const seconds = (event.milliseconds / 1000).toFixed(1);
      return `${mark} ${labelOf(event.task)} ${colors.dim(`(${seconds} s)`)}`;
    }
    case "retry":
      return colors.yellow(`Trying again: ${printable(event.reason)}`);
    default:
      return undefined;
  }
}

/** For logs and pipes: a line when a task starts, and one when it ends. */
export function plainProgress(stream: NodeJS.WritableStream, colors: Colors): Listener {
  return (event) => {
    const line = event.type === "task-started" ? `· ${labelOf(event.task)}` : lastingLine(event, colors);
    if (line) writeLines(stream, [line]);
  };
}

/** For terminals: running tasks are redrawn in place, below those that have ended. */
export function liveProgress(stream: NodeJS.WriteStream, colors: Colors): Listener {
  const draw = createLogUpdate(stream, { showCursor: true });
  const running = new Map<number, string>();
  let timer: NodeJS.Timeout | undefined;
  const redraw = (): void => {
    const frameNumber = Math.floor(Date.now() / FRAME_MS) % SPINNER.length;
    const spinner = colors.cyan(SPINNER[frameNumber]);
    const lines = [...running.values()].map((label) => `${spinner} ${label}`);
    draw(lines.join("\n"));
  };

  return (event) => {
    if (event.type === "task-started") running.set(event.task.id, labelOf(event.task));
    if (event.type === "task-progress") {
      const count = colors.dim(`${event.done}/${event.total} resources`);
      running.set(event.task.id, `${labelOf(event.task)} ${count}`);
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
