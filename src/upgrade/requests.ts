import semver from "semver";
import { UpgradeError } from "../core/errors.js";
import type { PathOptions, TargetRequest } from "../core/options.js";
import { parseVersionRequest } from "../core/path/requests.js";
import { isProviderName, providerName } from "../core/state/providers.js";

/** Checks what can be checked before any stack is read. */
export function normalizeRequests({ targets = [], via = [] }: PathOptions): TargetRequest[] {
  via.forEach(parseVia);
  const requests = targets.map(({ provider, to }) => ({ provider: providerName(provider), to }));
  for (const [index, { provider, to }] of requests.entries()) {
    if (to !== undefined) parseVersionRequest(to);
    if (!isProviderName(provider)) {
      throw new UpgradeError(
        "usage",
        `${JSON.stringify(targets[index]?.provider)} is not the name of a provider.`,
        "Write gcp, @pulumi/gcp or pulumi-gcp.",
      );
    }
    if (requests.findIndex((other) => other.provider === provider) < index)
      throw new UpgradeError("usage", `${provider} is named twice.`);
  }
  return requests;
}

export function parseVia(given: string): { provider?: string; version: string } {
  const at = given.lastIndexOf("@");
  const version = semver.valid(given.slice(at + 1));
  if (version) return { provider: at > 0 ? providerName(given.slice(0, at)) : undefined, version };
  throw new UpgradeError(
    "usage",
    `--via ${JSON.stringify(given)} is not a full version.`,
    "Write 7.2.1, or gcp@7.2.1.",
  );
}
