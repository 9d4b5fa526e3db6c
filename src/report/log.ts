import { type Level, pino } from "pino";
import type { Listener, UpgradeEvent } from "../core/events.js";
import { printable, writeLines } from "./printable.js";

function levelOf(event: UpgradeEvent): Level {
  switch (event.type) {
    case "finished":
      return event.report.error ? "error" : "info";
    case "task-ended":
      return event.ok || event.cancelled ? "info" : "warn";
    case "retry":
      return "warn";
    case "command":
    case "task-progress":
      return "debug";
    default:
      return "info";
  }
}

/** Writes one line of JSON for each event. Events hold no secrets, so the log needs no redaction of its own. */
export function logEvents(stream: NodeJS.WritableStream, level: Level): Listener {
  const write = (line: string): void => writeLines(stream, [printable(line.trimEnd())]);
  const logger = pino({ level, base: null }, { write });
  return (event) => {
    const { type, ...fields } = event;
    logger[levelOf(event)](fields, type);
  };
}
