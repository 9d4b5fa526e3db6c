import { nameStack, type Report, type StackReport } from "../../core/report.js";
import { commaSeparated, type OutlineLine, type TextSpan } from "./spans.js";

/** A stack, and its index in the report. */
export interface NumberedStack extends StackReport {
  position: number;
}

export function numberedStacks({ stacks }: Report): NumberedStack[] {
  return stacks.map((stack, position) => ({ ...stack, position }));
}

export function stackSpan(stack: NumberedStack): TextSpan {
  return { style: "stack", text: nameStack(stack), position: stack.position };
}

/** Names stacks as `web/dev, web/prod and 3 more`. */
export function stackNames(names: readonly TextSpan[], limit: number): OutlineLine {
  const shown = commaSeparated(names.slice(0, limit));
  return names.length > limit ? [...shown, ` and ${names.length - limit} more`] : shown;
}
