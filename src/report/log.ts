import { type Level, pino } from "pino";
import type { Listener, UpgradeEvent } from "../core/events.js";
import { printable, writeLines } from "./printable.js";

function levelOf(event: UpgradeEvent): Level {
  if (event.type === "finished") return event.report.error ? "error" : "info";
  if (event.type === "retry" || (event.type === "task-ended" && !event.ok)) return "warn";
  return event.type === "command" || event.type === "task-progress" ? "debug" : "info";
}

/** One JSON line per event. Events hold no secret, so neither does the log. */
export function logEvents(stream: NodeJS.WritableStream, level: Level): Listener {
  const logger = pino({ level, base: null }, { write: (line) => writeLines(stream, [printable(line.trimEnd())]) });
  return (event) => {
    const { type, ...fields } = event;
    logger[levelOf(event)](fields, type);
  };
}
