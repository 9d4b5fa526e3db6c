import * as z from "zod";
import { UpgradeError } from "../../core/errors.js";
import { parseVersionRequest } from "../../core/path/requests.js";
import { exactlyOneOf, provider } from "../../core/rules/fields.js";
import { parseYamlFile } from "../../core/rules/yaml-file.js";
import { DURATION, isCron, isTimeZone } from "./times.js";

const MAX_CONCURRENCY = 1000;

const name = z.string().regex(/^[A-Za-z0-9][\w.-]*$/, "must be made of letters, digits, dots, dashes and underscores");

const NOT_A_DURATION = "must be a duration, such as 90s, 30m, 4h or 7d";
const duration = z.string(NOT_A_DURATION).regex(DURATION, NOT_A_DURATION);

const stackPatterns = z
  .array(z.string().regex(/^([^/]+\/)?[^/]+$/, 'must be STACK or PROJECT/STACK, such as "dev" or "web/prod-*"'))
  .min(1);

const NOT_A_VARIABLE = "must be the name of a variable";
const variableName = z.string().regex(/^[A-Za-z_]\w*$/, NOT_A_VARIABLE);

const reference = z
  .strictObject(
    {
      env: variableName.optional().describe("A variable of the process that does the work."),
      file: z.string().min(1).optional().describe("A file that holds the value, relative to the fleet file."),
    },
    "must be { env: NAME } or { file: PATH }; values are never written in this file",
  )
  .check(exactlyOneOf(["env", "file"]));

const upgrade = z.strictObject({
  provider,
  to: z.string().refine(isVersionRequest, "must be a version, a range or latest"),
  minimumReleaseAge: duration.optional().describe("Passes over releases that are younger than this."),
});

const environment = z.strictObject({
  projects: z.array(z.string().min(1)).min(1).optional().describe("Names of projects. By default, all."),
  stacks: stackPatterns.optional().describe("By default, all; the variables then also serve to list the stacks."),
  variables: z.record(variableName, reference),
});

const wave = z.strictObject({
  name,
  stacks: stackPatterns.optional().describe("By default, all that no earlier wave has."),
  soak: duration.optional().describe("How long later waves wait after this one's last upgrade."),
  approval: z.boolean().default(false).describe("The wave starts only after `fleet approve`."),
});

const schedule = z.strictObject({
  cron: z.string().refine(isCron, 'must be five cron fields that name a time to come, such as "0 3 * * 1-4"'),
  timeZone: z.string().refine(isTimeZone, "must be a time zone, such as Europe/Paris").default("UTC"),
  window: duration.optional().describe("No upgrade starts later than this after a cron time."),
  apply: z.boolean().default(false).describe("Proposes and upgrades. Otherwise the job only rehearses."),
  webhook: reference.optional().describe("Where the URL of a Slack-compatible webhook is found."),
});

export const fleetSchema = z
  .strictObject({
    formatVersion: z.literal(1, "must be 1; a later format needs a later upgrade-stack"),
    name: name.default("fleet").describe("Names the fleet in reports and on Temporal."),
    projects: z
      .array(z.string().min(1))
      .min(1)
      .default(["**"])
      .describe('Globs of project folders, relative to this file. A leading "!" leaves folders out.'),
    stacks: z.strictObject({ include: stackPatterns.optional(), exclude: stackPatterns.optional() }).default({}),
    upgrades: z.array(upgrade).default([]).describe("Without any, each state follows its program."),
    rewrite: z.boolean().optional().describe("Edits each program's source for the targets too."),
    propose: z
      .boolean()
      .optional()
      .describe("Opens a pull request with each project's edits, and moves its states only after the merge."),
    baseBranch: z
      .string()
      .min(1)
      .optional()
      .describe("The branch that proposals are merged into. By default, the remote's default branch."),
    plans: z.array(z.string().min(1)).default([]).describe("Plan files or folders for every project."),
    environment: z.array(environment).default([]).describe("A later entry overrides an earlier one."),
    waves: z
      .array(wave)
      .min(1)
      .default([{ name: "all", approval: false }]),
    concurrency: z.int().min(1).max(MAX_CONCURRENCY).default(2).describe("How many runs are under way at once."),
    failureBudget: z.int().min(0).default(0).describe("How many runs may fail before new work stops."),
    schedule: schedule.optional(),
  })
  .superRefine(({ upgrades, waves }, context) => {
    const complain = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: "custom", path, message });
    for (const [index, { provider }] of upgrades.entries()) {
      if (upgrades.findIndex((other) => other.provider === provider) < index) {
        complain(["upgrades", index, "provider"], `${provider} is named twice`);
      }
    }
    for (const [index, { name, stacks }] of waves.entries()) {
      if (waves.findIndex((other) => other.name === name) < index) {
        complain(["waves", index, "name"], `${name} is used twice`);
      }
      if (!stacks && index < waves.length - 1) complain(["waves", index], "only the last wave can do without stacks");
    }
  });

export type FleetFile = z.output<typeof fleetSchema>;
export type FleetUpgrade = FleetFile["upgrades"][number];
export type Schedule = NonNullable<FleetFile["schedule"]>;
export type ValueReference = z.output<typeof reference>;

export function parseFleetFile(text: string, source: string): FleetFile {
  const [file, ...more] = parseYamlFile(text, source, fleetSchema);
  if (file && more.length === 0) return file;
  throw new UpgradeError("bad-input", `${source}:1:1: must hold exactly one YAML document`);
}

function isVersionRequest(text: string): boolean {
  try {
    return Boolean(parseVersionRequest(text));
  } catch {
    return false;
  }
}
