import { createLogUpdate } from "log-update";
import { isFailure, nameStack, type Status } from "../../core/report.js";
import type { FleetEvent, FleetListener } from "../../fleet/execution/fleet-report.js";
import { describeHold } from "../../fleet/execution/holds.js";
import { CommandLines } from "../../system/command-lines.js";
import { type Colors, printable, table, writeLines } from "../printable.js";
import { paintStatus } from "../terminal-report.js";

const FRAME_MS = 200;
/** The header, the count, a wave's wait and the cursor's own line. */
const OTHER_LINES = 4;

interface Row {
  wave: string;
  label: string;
  status?: Status;
  /** What is being done to it now. */
  task?: string;
}

/** The stacks as the events so far leave them. */
export class ProgressTable {
  readonly rows = new Map<string, Row>();
  #note = "";

  constructor(private readonly commands: CommandLines = new CommandLines()) {}

  update(event: FleetEvent): void {
    const row = "id" in event ? this.rows.get(event.id) : undefined;
    if (event.type === "listed") {
      for (const entry of event.entries)
        this.rows.set(entry.id, { wave: entry.wave ?? "", label: nameStack(entry), status: entry.outcome?.status });
    }
    if (event.type === "working" && row) row.task = event.label;
    if (event.type === "settled" && row) Object.assign(row, { status: event.outcome.status, task: undefined });
    this.#note = event.type === "held" ? describeHold(event.hold, this.commands) : "";
  }

  /** If not all stacks fit, those at work come first, and then those that failed. */
  render({ rows: height, columns }: { rows: number; columns: number }, colors: Colors): string[] {
    const all = [...this.rows.values()];
    const rank = ({ task, status }: Row): number => (task ? 0 : !status ? 2 : isFailure(status) ? 1 : 3);
    const room = Math.max(1, height - OTHER_LINES);
    const shown = all.length > room ? all.toSorted((a, b) => rank(a) - rank(b)).slice(0, room) : all;
    const cells = shown.map(({ wave, label, status, task }) => [wave, label, status ?? task ?? "waiting"]);
    const lines = table([["WAVE", "STACK", "STATUS"], ...cells], (line, index) => {
      const { status, task } = shown[index - 1] ?? {};
      const fitted = line.slice(0, columns);
      if (index === 0) return colors.bold(fitted);
      if (status && fitted === line) return line.slice(0, -status.length) + paintStatus(status, colors);
      return task ? colors.cyan(fitted) : colors.dim(fitted);
    });
    const count = `${all.filter(({ status }) => status).length} of ${all.length} settled`;
    return [...lines, count, ...(this.#note ? [this.#note] : [])];
  }
}

/** For terminals: a table that is redrawn in place, and makes way for the report at the end. */
export function liveTable(stream: NodeJS.WriteStream, colors: Colors, commands: CommandLines): FleetListener {
  const draw = createLogUpdate(stream, { showCursor: true });
  const progress = new ProgressTable(commands);
  let timer: NodeJS.Timeout | undefined;
  return (event) => {
    progress.update(event);
    if (event.type === "ended") {
      clearTimeout(timer);
      draw.clear();
      return;
    }
    timer ??= setTimeout(() => {
      timer = undefined;
      draw(progress.render({ rows: stream.rows || 24, columns: stream.columns || 80 }, colors).join("\n"));
    }, FRAME_MS);
  };
}

/** For logs and pipes: a line for each step. */
export function plainLines(stream: NodeJS.WritableStream, colors: Colors, commands: CommandLines): FleetListener {
  const progress = new ProgressTable(commands);
  return (event) => {
    progress.update(event);
    const label = printable(("id" in event && progress.rows.get(event.id)?.label) || "");
    if (event.type === "working") writeLines(stream, [`· ${label}: ${printable(event.label)}`]);
    if (event.type === "settled") writeLines(stream, [`${label}: ${paintStatus(event.outcome.status, colors)}`]);
    if (event.type === "held") writeLines(stream, [describeHold(event.hold, commands)]);
  };
}
