import { shippedGuides } from "./sdk-guides.mjs";
import { removalsOf } from "./sdk-lists.mjs";
import { sdkProperties } from "./sdk-properties.mjs";
import { fits } from "./sdk-tokens.mjs";

const [wanted] = process.argv.slice(2);
const guides = shippedGuides(wanted);
if (guides.length === 0) {
  console.error(`plans/guides/ has no guide for ${wanted ?? "any provider"}.`);
  process.exit(1);
}

for (const { file, guide } of guides) {
  const items = guide.items.filter(({ by }) => by === "changed-property");
  const faults = items.length > 0 ? faultsIn(items, guide) : [];
  for (const fault of faults) console.log(`${file}: ${fault}`);
  console.log(`${file}: ${items.length} changed-property items checked, ${faults.length} claims not borne out.`);
  if (faults.length > 0) process.exitCode = 1;
}

/** Each property of an item must have changed in one of its types, and each type in one of its properties. */
function faultsIn(items, { provider, major }) {
  const { from, first, to } = removalsOf(provider, major);
  const before = sdkProperties(provider, from);
  // A guide describes the start of a major, and a later release can undo or complete a change.
  const afters = [...new Set([first, to])].map((version) => sdkProperties(provider, version));

  const tokensOf = (type) => [...before.resources.keys()].filter((token) => fits(type, token));
  const pairsOf = (type) =>
    tokensOf(type).flatMap((token) =>
      afters.flatMap((after) => heirsOf(token, after).map((heir) => ({ token, after, heir }))),
    );
  const stepsOf = (type, path) =>
    pairsOf(type).flatMap(({ token, after, heir }) =>
      ["inputs", "outputs"].map((side) => [before.follow(token, side, path), after.follow(heir, side, path)]),
    );
  const changed = (type, path) => stepsOf(type, path).some((steps) => differs(path, ...steps));

  function describe(type, path) {
    if (tokensOf(type).length === 0) return `${type} is not in ${from}`;
    if (pairsOf(type).length === 0) return `${type} is removed, with no successor`;
    const steps = stepsOf(type, path);
    const exists = (index) => steps.some((pair) => pair[index].length === path.split(".").length);
    if (exists(0)) return `${path} of ${type} has the same type in ${from} and ${to}, and is not newly required`;
    return `${path} of ${type} is ${exists(1) ? "new, but not required" : `in neither ${from} nor ${to}`}`;
  }

  return items.flatMap(({ what, types = [], properties = [] }) => {
    const idlePaths = properties.filter((path) => !types.some((type) => changed(type, path)));
    const idleTypes = types.filter((type) => !properties.some((path) => changed(type, path)));
    const faults = types.flatMap((type) =>
      (idleTypes.includes(type) ? properties : idlePaths).map((path) => `"${what}": ${describe(type, path)}.`),
    );
    return [...new Set(faults)];
  });
}

/** The type itself, or else the types that alias it. */
function heirsOf(token, { resources }) {
  if (resources.has(token)) return [token];
  return [...resources].filter(([, { aliases }]) => aliases.includes(token)).map(([heir]) => heir);
}

/** Whether the property at the end of a path is gone, retyped, or required where it was not. */
function differs(path, oldSteps, newSteps) {
  const last = path.split(".").length - 1;
  const [was, is] = [oldSteps[last], newSteps[last]];
  if (!was) return Boolean(is?.required);
  return !is || is.kind !== was.kind || (is.required && !was.required);
}
