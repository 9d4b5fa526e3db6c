import { messageOf, UpgradeError } from "../../core/errors.js";
import { isOn } from "../../core/text.js";
import type { Server } from "./contract.js";

/** Reads Temporal's standard variables. The API key has no flag, because a secret must stay off the command line. */
export function connectionOptions({ address }: Server): { address: string; apiKey?: string; tls: boolean } {
  const { TEMPORAL_API_KEY, TEMPORAL_TLS } = process.env;
  const apiKey = TEMPORAL_API_KEY || undefined;
  return { address, apiKey, tls: apiKey !== undefined || isOn(TEMPORAL_TLS) };
}

export function serverFailure({ address }: Server, error: unknown): UpgradeError {
  if (error instanceof UpgradeError) return error;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return new UpgradeError("system", `Temporal at ${address}: ${messageOf(error)}${cause}`);
}
