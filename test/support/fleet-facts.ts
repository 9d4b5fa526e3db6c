// Fleets as data, for the tests of what decides.
import { stackReport } from "../../src/core/report.js";
import { buildAgenda } from "../../src/fleet/agenda/build-agenda.js";
import { fleetSchema } from "../../src/fleet/config/fleet-file.js";
import { drive, type Runner } from "../../src/fleet/execution/drive.js";

export const GOAL = { startedAt: "2030-01-01T00:00:00.000Z", targets: [{ provider: "acme", to: "2.0.0" }] };

export const fileOf = (settings = {}) => fleetSchema.parse({ formatVersion: 1, ...settings });

export function use(version = "1.0.0", more = {}) {
  return { provider: "acme", versions: [version], program: version, blocked: [], faults: [], hazards: [], ...more };
}

/** From `{ "web/dev": ["net/dev"] }`, each stack with those that it references. `more` adds facts by stack or project. */
export function projectsOf(stacks: Record<string, string[]>, more = {}) {
  const projects = new Map();
  for (const [label, references] of Object.entries(stacks)) {
    const [project, name] = label.split("/");
    const facts = { folder: project, project, workspace: project, stacks: [], runs: [], ...more[project] };
    if (!projects.has(project)) projects.set(project, facts);
    const qualified = references.map((reference) => `organization/${reference}`);
    projects.get(project).stacks.push({ name, providers: [use()], references: qualified, ...more[label] });
  }
  return [...projects.values()];
}

/** Runs a fleet on a clock of its own. `failing` gives stacks a status, and the rest of their runs is skipped. */
export async function simulate(
  projects,
  settings = {},
  { failing = {}, deadline = undefined, goal = {}, ...runner } = {},
) {
  const { entries, agenda, notices } = buildAgenda(fileOf(settings), projects, { ...GOAL, ...goal });
  const log: string[] = [];
  let [now, running, mostAtOnce] = [Date.parse(GOAL.startedAt), 0, 0];
  const outcomes = await drive(
    { ...agenda, deadline: deadline && now + deadline },
    {
      now: () => now,
      isStopped: () => false,
      async execute({ project, stacks }) {
        const labels = stacks.map(({ name }) => `${project}/${name}`);
        log.push(labels.join("+"));
        mostAtOnce = Math.max(mostAtOnce, ++running);
        await new Promise(setImmediate);
        running--;
        now += 1000;
        return labels.map((label) => failing[label] ?? (labels.some((each) => failing[each]) ? "skipped" : "upgraded"));
      },
      async waitOut(hold) {
        log.push(hold.kind === "soak" ? `soak ${(hold.until - now) / 1000}` : `approve ${hold.wave}`);
        if (hold.kind === "soak") now = hold.until;
        return true;
      },
      ...(runner as Partial<Runner>),
    },
  );
  const ended = entries.map(({ id, project, name, outcome }) => [`${project}/${name}`, outcome ?? outcomes.get(id)]);
  const statuses = Object.fromEntries(ended.map(([label, { status }]) => [label, status]));
  return { log, mostAtOnce, notices, statuses, outcomes: Object.fromEntries(ended) };
}

export function stackLine(label: string, wave: string, status, more = {}) {
  const [project, name] = [label.slice(0, label.lastIndexOf("/")), label.slice(label.lastIndexOf("/") + 1)];
  const own = { id: `${project}:${name}`, folder: project, wave, versions: { acme: ["1.0.0"] } };
  return { ...stackReport(project, name, status), ...own, ...more };
}

export function replacement(stack: string, name = "database") {
  const urn = `urn:pulumi:${stack}::data::acme:index:Widget::${name}`;
  const advice = { message: "The next `up` would replace it.", hint: "Set the property to its old value." };
  return { kind: "replace", urn, paths: ["size"], provider: "acme", hop: "2.0.0", ...advice };
}

export function fleetReportOf(stacks, more = {}) {
  const fleet = { name: "shop", rollout: "20300101-abcdef", dryRun: false, waves: ["canary", "staging", "live"] };
  return { formatVersion: 1, status: "blocked", targets: GOAL.targets, stacks, notices: [], files: [], fleet, ...more };
}
