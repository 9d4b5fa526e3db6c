import { type Group, groupBy } from "../../core/collections.js";
import { nameStack } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { FleetProviderStatus, FleetStackStatus, FleetStatus } from "../../fleet/fleet-status.js";
import { printable, printableLines } from "../printable.js";
import { noticeLines } from "../terminal-blocks.js";
import { type Colors, indent, tableWithHeader, titledParagraph } from "../terminal-layout.js";
import { listStacks } from "./fleet-terminal.js";

const HEADER = ["STACK", "WAVE", "PROVIDER", "STATE", "PROGRAM", "NEWEST", "BEHIND", "FAULTS"];

interface FaultInStack {
  stack: FleetStackStatus;
  provider: string;
  fault: FleetProviderStatus["faults"][number];
}

/** The output of `fleet status`. */
export function renderFleetStatus({ stacks, notices }: FleetStatus, colors: Colors): string[] {
  const faults = groupBy(stacks.flatMap(faultsOf), ({ provider, fault }) => `${provider} ${fault.id}`);
  return [
    ...tableWithHeader(HEADER, stacks.flatMap(rowsOf), colors),
    ...titledParagraph("Known faults", faults.flatMap(faultLines), colors),
    ...titledParagraph("A `pulumi up` could do harm", stacks.flatMap(hazardLines), colors),
    ...titledParagraph("Could not be read", stacks.flatMap(errorLines), colors),
    ...titledParagraph("Notices", noticeLines(notices, colors), colors),
  ];
}

function rowsOf(stack: FleetStackStatus): string[][] {
  const stackCells = [nameStack(stack), stack.wave ?? ""];
  if (stack.providers.length === 0) return [[...stackCells, stack.error ? "(unreadable)" : "(none)"]];
  return stack.providers.map((provider) => [...stackCells, ...providerCells(provider)]);
}

function providerCells({ provider, state, program, newest, behind, faults }: FleetProviderStatus): string[] {
  const faultCount = faults.length > 0 ? String(faults.length) : "";
  return [provider, state.join(", ") || "?", program ?? "?", newest ?? "?", describeLag(behind), faultCount];
}

function describeLag(behind: FleetProviderStatus["behind"]): string {
  if (!behind) return "?";
  if (behind.releases === 0) return "-";
  const releases = counted(behind.releases, "release");
  return behind.majors > 0 ? `${counted(behind.majors, "major")}, ${releases}` : releases;
}

function faultsOf(stack: FleetStackStatus): FaultInStack[] {
  return stack.providers.flatMap(({ provider, faults }) => faults.map((fault) => ({ stack, provider, fault })));
}

/** One known fault, with the resource types and the stacks that it affects. */
function faultLines(occurrences: Group<FaultInStack>): string[] {
  const { provider, fault } = occurrences[0];
  const reason = printableLines(fault.reason).join(" ");
  const types = new Set(occurrences.flatMap((each) => each.fault.types));
  const stacks = listStacks(occurrences.map(({ stack }) => stack));
  return [printable(`${provider} ${fault.id}: ${reason}`), `  ${printable([...types].join(", "))} in ${stacks}`];
}

function hazardLines(stack: FleetStackStatus): string[] {
  return stack.providers.flatMap(({ provider, hazards }) =>
    hazards.map((hazard) => printable(`${nameStack(stack)}: ${provider}: ${hazard}`)),
  );
}

function errorLines(stack: FleetStackStatus): string[] {
  if (!stack.error) return [];
  return [printable(nameStack(stack)), ...indent(printableLines(stack.error.message))];
}
