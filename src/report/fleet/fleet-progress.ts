import { createLogUpdate } from "log-update";
import { isFailure, nameStack, type Status } from "../../core/report.js";
import type { FleetEvent, FleetListener } from "../../fleet/execution/fleet-report.js";
import { describeHold } from "../../fleet/execution/holds.js";
import { CommandLines } from "../../system/command-lines.js";
import { printable, writeLines } from "../printable.js";
import { alignColumns, type Colors, paintLastCell, paintStatus } from "../terminal-layout.js";

const FRAME_MS = 200;
/** The lines of the screen that are not rows: the header, the count, the note on a held wave and the cursor's line. */
const OTHER_LINES = 4;

interface ProgressRow {
  wave: string;
  label: string;
  /** Absent until the stack is settled. */
  status?: Status;
  /** The task that is running on the stack, if any. */
  task?: string;
}

/** The state of each stack of a pass, kept up to date from the fleet's events. */
export class ProgressTable {
  readonly rows = new Map<string, ProgressRow>();
  /** Why the next wave cannot start, while it is held. */
  #holdNote: string | undefined;

  constructor(private readonly commands: CommandLines = new CommandLines()) {}

  update(event: FleetEvent): void {
    if (event.type === "listed") {
      for (const entry of event.entries) {
        this.rows.set(entry.id, { wave: entry.wave ?? "", label: nameStack(entry), status: entry.outcome?.status });
      }
    }
    if (event.type === "working") this.#changeRow(event.id, { task: event.label });
    if (event.type === "settled") this.#changeRow(event.id, { status: event.outcome.status, task: undefined });
    this.#holdNote = event.type === "held" ? describeHold(event.hold, this.commands) : undefined;
  }

  render(screen: { rows: number; columns: number }, colors: Colors): string[] {
    const allRows = [...this.rows.values()];
    const shown = rowsThatFit(allRows, Math.max(1, screen.rows - OTHER_LINES));
    const cells = shown.map(({ wave, label, status, task }) => [wave, label, status ?? task ?? "waiting"]);
    const [header = "", ...rowLines] = alignColumns([["WAVE", "STACK", "STATUS"], ...cells]);
    const settled = allRows.filter(({ status }) => status);

    const lines = [
      colors.bold(header.slice(0, screen.columns)),
      ...shown.map((row, index) => paintRow(rowLines[index] ?? "", row, screen.columns, colors)),
      `${settled.length} of ${allRows.length} settled`,
    ];
    if (this.#holdNote) lines.push(this.#holdNote);
    return lines;
  }

  #changeRow(id: string, change: Partial<ProgressRow>): void {
    const row = this.rows.get(id);
    if (row) Object.assign(row, change);
  }
}

function rowsThatFit(rows: readonly ProgressRow[], maxRows: number): readonly ProgressRow[] {
  if (rows.length <= maxRows) return rows;
  return rows.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, maxRows);
}

/**
 * On a screen that is too short, running stacks are shown first, then failed ones, then waiting ones, then the rest.
 */
function rankOf({ task, status }: ProgressRow): number {
  if (task) return 0;
  if (!status) return 2;
  return isFailure(status) ? 1 : 3;
}

function paintRow(line: string, { status, task }: ProgressRow, width: number, colors: Colors): string {
  if (status && line.length <= width) return paintLastCell(line, status, colors);
  const visible = line.slice(0, width);
  return task ? colors.cyan(visible) : colors.dim(visible);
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
      const screen = { rows: stream.rows || 24, columns: stream.columns || 80 };
      draw(progress.render(screen, colors).join("\n"));
    }, FRAME_MS);
  };
}

/** For logs and pipes: a line for each step. */
export function plainLines(stream: NodeJS.WritableStream, colors: Colors, commands: CommandLines): FleetListener {
  const progress = new ProgressTable(commands);
  const labelOf = (id: string): string => printable(progress.rows.get(id)?.label ?? "");
  return (event) => {
    progress.update(event);
    if (event.type === "working") writeLines(stream, [`· ${labelOf(event.id)}: ${printable(event.label)}`]);
    if (event.type === "settled") {
      writeLines(stream, [`${labelOf(event.id)}: ${paintStatus(event.outcome.status, colors)}`]);
    }
    if (event.type === "held") writeLines(stream, [describeHold(event.hold, commands)]);
  };
}
