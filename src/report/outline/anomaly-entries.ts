import { distinctBy, type Group, groupBy } from "../../core/collections.js";
import type { Anomaly, Report } from "../../core/report.js";
import { parseUrn, typeOf } from "../../core/state/urn.js";
import { atMost, counted } from "../../core/text.js";
import { type AnomalyEntry, capped, type ListLimits, listOf, type OutlineBlock, type OutlineItem } from "./blocks.js";
import { changeItem } from "./change-items.js";
import { commaSeparated, type OutlineLine, resourceSpans, span } from "./spans.js";
import { type NumberedStack, numberedStacks, stackNames, stackSpan } from "./stack-names.js";

const MAX_NAMED_RESOURCES = 5;
/** Each stack of a fleet may have other values, and a few of them are enough to show what the anomaly is. */
const MAX_ITEMS_ACROSS_STACKS = 10;

interface AnomalyInStack extends Anomaly {
  stack: NumberedStack;
}

/** The anomalies of a report that are the same finding, in however many stacks. */
export interface AnomalyGroup {
  /** The first of the members. They all have its kind, hop, resource type, paths and advice. */
  anomaly: Anomaly;
  members: Group<AnomalyInStack>;
  stacks: NumberedStack[];
}

/**
 * The entries for one stack. Anomalies that differ only in their resources and values share an entry, and those that follow
 * from another are within that one's entry.
 */
export function anomalyEntries(anomalies: readonly Anomaly[], limits: ListLimits): AnomalyEntry[] {
  const causeOf = (anomaly: Anomaly): Anomaly | undefined => causeAmong(anomalies, anomaly);
  const consequences = anomalies.filter(causeOf);
  const standalone = anomalies.filter((anomaly) => !consequences.includes(anomaly));

  return groupBy(standalone, (anomaly) => findingKey(anomaly, [anomaly.message])).map((group) => {
    const items = groupByChange(group).map((alike) => changeItem(resourceNames(alike), alike[0], limits));
    const entry = entryFor(group[0], "", listOf(capped(items, limits.items)));
    const own = consequences.filter((consequence) => group.some((cause) => cause === causeOf(consequence)));
    return { ...entry, body: [...entry.body, ...consequenceBlocks(own, limits)] };
  });
}

function causeAmong(anomalies: readonly Anomaly[], { follows }: Anomaly): Anomaly | undefined {
  return follows ? anomalies.find((other) => !other.follows && other.urn === follows) : undefined;
}

function consequenceBlocks(consequences: readonly Anomaly[], limits: ListLimits): OutlineBlock[] {
  if (consequences.length === 0) return [];
  const items = consequences.map((anomaly) =>
    changeItem([`${anomaly.kind} `, ...resourceNames([anomaly])], anomaly, limits),
  );
  const hints = new Set(consequences.map(({ hint }) => hint));
  return [
    { kind: "line", line: ["These come with it:"] },
    ...listOf(capped(items, limits.items)),
    ...[...hints].map((text): OutlineBlock => ({ kind: "advice", text })),
  ];
}

/** The entries for all stacks together. Each entry names the stacks that have the anomaly. */
export function anomalyEntriesAcrossStacks(report: Report, limits: ListLimits): AnomalyEntry[] {
  return groupAnomalies(report).map((group) => {
    const { anomaly, members, stacks } = group;
    const affected = [
      `In ${counted(stacks.length, "stack")}: `,
      ...stackNames(stacks.map(stackSpan), limits.namedStacks),
    ];
    const items = groupByChange(members).map((alike) => itemAcrossStacks(alike, group, limits));
    const entry = entryFor(anomaly, typeAndPaths(anomaly), [
      { kind: "line", line: affected },
      ...listOf(capped(items, MAX_ITEMS_ACROSS_STACKS)),
    ]);
    return { ...entry, body: [...entry.body, ...consequenceBlocks(consequencesAcrossStacks(group), limits)] };
  });
}

/** The anomalies that follow from a group's members. One that several stacks have is listed once. */
function consequencesAcrossStacks({ members }: AnomalyGroup): Anomaly[] {
  const consequences = members.flatMap(({ stack, urn, kind }) =>
    stack.anomalies.filter((anomaly) => anomaly.follows === urn && causeAmong(stack.anomalies, anomaly)?.kind === kind),
  );
  return distinctBy(consequences, (anomaly) => {
    const { qualifiedType, name } = parseUrn(anomaly.urn ?? "");
    return findingKey(anomaly, [qualifiedType, name, anomaly.values]);
  });
}

/**
 * Groups the same change to the same type, whatever the resource or stack is called. The most widespread comes first.
 * An anomaly that follows from another is in no group.
 */
export function groupAnomalies(report: Report): AnomalyGroup[] {
  const anomalies = numberedStacks(report).flatMap((stack) => {
    const standalone = stack.anomalies.filter((each) => !causeAmong(stack.anomalies, each));
    return standalone.map((each) => ({ ...each, stack }));
  });
  const groups = groupBy(anomalies, (anomaly) => {
    const { urn = "", paths, message } = anomaly;
    // An error from the engine quotes the resource's URN, which differs from stack to stack.
    return findingKey(anomaly, [typeOf(urn), paths, message.replaceAll(urn, "")]);
  });
  return groups
    .map((members) => ({ anomaly: members[0], members, stacks: stacksOf(members) }))
    .sort((a, b) => b.stacks.length - a.stacks.length);
}

/** An entry prints one hint, so anomalies with different hints must never share a key. */
function findingKey({ kind, provider, hop, hint }: Anomaly, otherParts: readonly unknown[]): string {
  return JSON.stringify([kind, provider, hop, hint, ...otherParts]);
}

/** Every entry has this shape: a title, the places where the anomaly was found, what it is, and what to try. */
function entryFor(anomaly: Anomaly, subject: string, places: readonly OutlineBlock[]): AnomalyEntry {
  const { kind, provider, hop, message, hint } = anomaly;
  const title = [span("alert", kind)];
  if (subject) title.push(` of ${subject}`);
  if (hop) title.push(` at ${provider} ${hop}`);
  const body: OutlineBlock[] = [
    ...places,
    { kind: "message", text: message, isOutput: kind === "error" },
    { kind: "advice", text: hint },
  ];
  return { kind: "anomaly", title, body };
}

function typeAndPaths({ urn = "", paths }: Anomaly): string {
  const type = typeOf(urn);
  const properties = paths.join(", ");
  if (type && properties) return `${type}: ${properties}`;
  return type || properties;
}

/** Resources of one type with the same changed values share an item. An anomaly without a resource gets no item. */
function groupByChange<T extends Anomaly>(anomalies: readonly T[]): Group<T>[] {
  const onResources = anomalies.filter(({ urn }) => urn);
  return groupBy(onResources, (anomaly) => {
    const { urn = "", paths, values } = anomaly;
    return JSON.stringify([needsWholeUrn(anomaly) ? urn : typeOf(urn), paths, values]);
  });
}

/** The remedy for a removed type is `--forget URN`, so the user needs each URN in full. */
function needsWholeUrn({ kind }: Anomaly): boolean {
  return kind === "removed-type";
}

function resourceNames(alike: Group<Anomaly>): OutlineLine {
  const [first] = alike;
  const { urn = "" } = first;
  if (needsWholeUrn(first)) return [span("subject", urn)];

  // A resource that several stacks have is named once.
  const urns = alike.map((anomaly) => parseUrn(anomaly.urn ?? ""));
  const resources = distinctBy(urns, ({ qualifiedType, name }) => `${qualifiedType}::${name}`);
  if (resources.length === 1) return resourceSpans(urn, "subject");

  const names = resources.map(({ name }) => name);
  const shown = atMost(MAX_NAMED_RESOURCES, names, "resource").map((name) => span("subject", name));
  return [...commaSeparated(shown), " (", span("code", typeOf(urn)), ")"];
}

/** The item names its own stacks if they are not all of the entry's stacks. The entry's title has the paths. */
function itemAcrossStacks(alike: Group<AnomalyInStack>, group: AnomalyGroup, limits: ListLimits): OutlineItem {
  const line = [...resourceNames(alike)];
  const stacks = stacksOf(alike);
  if (stacks.length < group.stacks.length) {
    line.push(" in ", ...stackNames(stacks.map(stackSpan), limits.namedStacks));
  }
  return changeItem(line, { paths: [], values: alike[0].values }, limits);
}

function stacksOf(anomalies: readonly AnomalyInStack[]): NumberedStack[] {
  return [...new Set(anomalies.map(({ stack }) => stack))];
}
