import { createLogUpdate } from "log-update";
import type { Listener, Task, UpgradeEvent } from "../core/events.js";
import { type Colors, printable, writeLines } from "./printable.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

function labelOf({ stack, label }: Task): string {
  return printable(stack ? `${stack}: ${label}` : label);
}

/** The line that an event leaves behind for good. */
function lineFor(event: UpgradeEvent, colors: Colors): string | undefined {
  switch (event.type) {
    case "path": {
      const steps = event.hops.map(({ provider, from, version }, index) =>
        event.hops[index - 1]?.provider === provider
          ? ` → ${version}`
          : `${index > 0 ? ", then " : ""}${provider} ${from} → ${version}`,
      );
      return steps.length > 0 ? colors.cyan(printable(`${event.stack}: ${steps.join("")}`)) : undefined;
    }
    case "task-ended":
      return `${event.ok ? colors.green("✓") : colors.red("✗")} ${labelOf(event.task)} ${colors.dim(`(${(event.milliseconds / 1000).toFixed(1)} s)`)}`;
    case "retry":
      return colors.yellow(`Trying again: ${printable(event.reason)}`);
    default:
      return undefined;
  }
}

/** For logs and pipes: a line when a task starts, and one when it ends. */
export function plainProgress(stream: NodeJS.WritableStream, colors: Colors): Listener {
  return (event) => {
    const line = event.type === "task-started" ? `· ${labelOf(event.task)}` : lineFor(event, colors);
    if (line) writeLines(stream, [line]);
  };
}

/** For terminals: running tasks are redrawn in place, below those that have ended. */
export function liveProgress(stream: NodeJS.WriteStream, colors: Colors): Listener {
  const draw = createLogUpdate(stream, { showCursor: true });
  const running = new Map<number, string>();
  let timer: NodeJS.Timeout | undefined;
  const redraw = (): void => {
    const frame = colors.cyan(SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length]);
    draw([...running.values()].map((text) => `${frame} ${text}`).join("\n"));
  };

  return (event) => {
    if (event.type === "task-started") running.set(event.task.id, labelOf(event.task));
    if (event.type === "task-progress")
      running.set(event.task.id, `${labelOf(event.task)} ${colors.dim(`${event.done}/${event.total} resources`)}`);
    if (event.type === "task-ended") running.delete(event.task.id);
    const line = lineFor(event, colors);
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
