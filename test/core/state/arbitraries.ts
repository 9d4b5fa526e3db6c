import fc from "fast-check";
import { SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import type { Resource, State } from "../../../src/core/state/state.js";

export const SEEDED = { seed: 20_240_807, numRuns: 150 };
export const CANARY = "canary-7f3a";
export const RESOURCE_REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";
export const TYPES = ["acme:index:Widget", "acme:net/gate:Gate"];
export const KEYS = ["a", "b", "c"];

const PREFIX = "urn:pulumi:dev::app::";
const ROOT = `${PREFIX}pulumi:pulumi:Stack::app-dev`;

export const plainValue = fc.constantFrom(null, "", "text", "7", 7, true, [], {}, ["text"], '{"a":1}');

/** The canary occurs only inside secrets. */
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    plainValue,
    fc.constantFrom(CANARY, [CANARY], { a: CANARY }, { [CANARY]: 1 }, { a: seal(CANARY) }).map(seal),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie("value"), { noNullPrototype: true }),
    tie("value").map(seal),
  ),
}));

const properties = fc.dictionary(fc.constantFrom(...KEYS), value, { noNullPrototype: true });

const providerSeed = fc.record({
  version: fc.constantFrom("1.0.0", "1.4.2", "2.0.0", "2.1.0-beta.1"),
  kind: fc.constantFrom("default", "mirrored", "explicit"),
  hasOldCopy: fc.boolean(),
});

const resourceSeed = fc.record({
  type: fc.constantFrom(...TYPES, "my:index:Component", "other:index:Thing"),
  name: fc.constantFrom("web", "a::b", "ü $x"),
  picks: fc.array(fc.nat(20), { minLength: 4, maxLength: 4 }),
  inputs: properties,
  outputs: properties,
  oldOutputs: fc.option(properties, { freq: 2 }),
});

function providerOf({ version, kind }, index: number, bridged: boolean): Resource {
  const name = kind === "explicit" ? `eu-${index}` : `default_${version.replace(/[.-]/g, "_")}`;
  const parameterization = btoa(JSON.stringify({ remote: { url: "registry.example/acme/acme", version } }));
  const __internal = bridged
    ? { name: "terraform-provider", version: "0.8.0", parameterization }
    : { ...(kind === "mirrored" && { pluginDownloadURL: "http://host" }) };
  const settings = { version, token: seal(CANARY) };
  return {
    urn: `${PREFIX}pulumi:providers:acme::${name}${kind === "mirrored" ? "_http_/host" : ""}`,
    type: "pulumi:providers:acme",
    custom: true,
    id: `p${index}`,
    inputs: { ...settings, __internal },
    outputs: settings,
  };
}

function build({ bridged, format, providerSeeds, resourceSeeds }): State {
  const other = { urn: `${PREFIX}pulumi:providers:other::default_1_0_0`, type: "pulumi:providers:other", id: "o" };
  const live: Resource[] = [
    { urn: ROOT, type: "pulumi:pulumi:Stack" },
    { ...other, custom: true, inputs: { version: "1.0.0" } },
  ];
  const doomed: Resource[] = [];
  const homes: Resource[] = [];
  for (const [index, seed] of providerSeeds.entries()) {
    const provider = providerOf(seed, index, bridged);
    if (!homes.some(({ urn }) => urn === provider.urn)) homes.push(provider);
    if (seed.hasOldCopy) doomed.push({ ...provider, id: `old${index}`, delete: true });
  }
  const oldHomes = [...doomed];

  for (const [index, { type, name, picks, inputs, outputs, oldOutputs }] of resourceSeeds.entries()) {
    const pick = (among: Resource[], which: number) => among[picks[which] % among.length];
    const home = type.startsWith("acme:") ? pick(homes, 0) : type.startsWith("other:") ? live[1] : undefined;
    // As in a real state, a provider comes just before its first resource.
    if (home && !live.includes(home)) live.push(home);
    const parent = pick(
      live.filter((each) => !each.type.startsWith("pulumi:providers:")),
      1,
    );
    const ancestry = parent.urn === ROOT ? "" : `${parent.urn.split("::")[2]}$`;
    const link = { [SIGNATURE]: RESOURCE_REFERENCE, urn: pick(live, 3).urn };
    const resource = {
      urn: `${PREFIX}${ancestry}${type}::${name}${index}`,
      type,
      parent: parent.urn,
      ...(home && { custom: true, id: `id-${index}`, provider: `${home.urn}::${home.id}` }),
      inputs: { ...inputs, link },
      outputs: { ...outputs, links: seal([link]) },
      dependencies: [pick(live, 2).urn],
      propertyDependencies: { a: [pick(live, 3).urn], b: null },
      deletedWith: pick(live, 2).urn,
      futureField: { index },
    };
    live.push(resource);
    if (!home || !oldOutputs) continue;
    const oldHome = type.startsWith("acme:") ? pick([home, ...oldHomes], 1) : home;
    const provider = `${oldHome.urn}::${oldHome.id}`;
    doomed.push({ ...resource, id: `old-${index}`, provider, outputs: oldOutputs, delete: true });
  }
  const resources = [...live, ...homes.filter((home) => !live.includes(home)), ...doomed];
  const deployment = { manifest: { magic: "m" }, futureSection: [1], resources };
  return { version: format, ...(format === 4 && { features: ["taint"] }), deployment };
}

/** States that the engine would accept, with the provider `acme` in all its forms. */
export const states = fc
  .record({
    bridged: fc.boolean(),
    format: fc.constantFrom(3, 4),
    providerSeeds: fc.array(providerSeed, { minLength: 1, maxLength: 4 }),
    resourceSeeds: fc.array(resourceSeed, { minLength: 1, maxLength: 6 }),
  })
  .map(build);
