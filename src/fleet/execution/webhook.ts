import pRetry, { AbortError } from "p-retry";
import { UpgradeError, usageError } from "../../core/errors.js";
import { type Fleet, lookUp } from "../config/open-fleet.js";

const TIMEOUT_MS = 15_000;
const RETRIES = 2;

/** The URL is a credential, so no message quotes it. `undefined` if the fleet has no webhook. */
export async function webhookOf(fleet: Fleet): Promise<URL | undefined> {
  const reference = fleet.file.schedule?.webhook;
  if (!reference) return undefined;
  const text = await lookUp(fleet, reference, "The webhook's URL");
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw usageError("The webhook's URL must be an http or https URL, with no user name in it.");
}

export async function post(url: URL, message: object): Promise<void> {
  const send = async (): Promise<void> => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(message),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => Promise.reject(new UpgradeError("system", "The webhook could not be reached.")));
    await response.body?.cancel();
    if (response.ok) return;
    const refusal = new UpgradeError("system", `The webhook answered with status ${response.status}.`);
    const isWorthRetrying = response.status >= 500 || response.status === 429;
    throw isWorthRetrying ? refusal : new AbortError(refusal);
  };
  await pRetry(send, { retries: RETRIES });
}
