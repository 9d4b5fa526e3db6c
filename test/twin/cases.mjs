// What a seed stands for. Nothing here depends on the machine, so a seed names the same case everywhere.
import { diceOf, pick } from "../campaign/cases.mjs";
import { HARMLESS, RISKY } from "./behaviours.mjs";
import { DRIFTS, EDITS } from "./changes.mjs";
import { sourceOf } from "./program.mjs";
import { EXTRAS, firstDraft, OPTIONS, outputsRead, PLACES } from "./scenes.mjs";

const MOST_RESOURCES = 7;

const GENERAL_EDITS = Object.keys(EDITS).filter((name) => !EDITS[name].isOnlyOnRequest);

/** Tagging the network is what hides things from a preview, so it gets more than its share. */
const USUAL_EDITS = ["none", "none", "none", "tag the network", "tag the network", ...GENERAL_EDITS];

/** What is listed as drift is excused, so where there may be harm to find, drift keeps away from the database. */
const DRIFTS_ASIDE = Object.keys(DRIFTS).filter((name) => name.includes("cache"));

export function caseOf(seed) {
  const roll = diceOf(seed);
  const choose = (what, choices) => pick(roll(what), choices);
  // The behaviours take turns, since chance would leave some of them out of a batch.
  const isRisky = seed % 2 === 1;
  const behaviours = isRisky ? RISKY : HARMLESS;
  const names = Object.keys(behaviours);
  const behaviour = names[Math.floor(seed / 2) % names.length];
  const { edits = USUAL_EDITS, places = Object.keys(PLACES), arrange } = behaviours[behaviour];
  const place = choose("place", places);
  const edit = choose("edit", edits);
  const drift = roll("drifts") < 0.25 ? choose("drift", isRisky ? DRIFTS_ASIDE : Object.keys(DRIFTS)) : "none";

  const draft = firstDraft();
  PLACES[place](draft);
  for (const [option, code] of Object.entries(OPTIONS)) {
    if (roll(option) < 0.2) draft.resources.db.options[option] = code;
  }
  arrange(draft);
  EDITS[edit].prepare?.(draft);
  DRIFTS[drift](draft);
  for (const [name, { chance, add }] of Object.entries(EXTRAS)) {
    // One place is left for what an edit may add.
    const hasRoom = Object.keys(draft.resources).length < MOST_RESOURCES - 1;
    if (hasRoom && roll(name) < chance) add(draft);
  }
  const edited = structuredClone(draft);
  EDITS[edit].make(edited, choose);

  return {
    seed,
    isRisky,
    labels: { behaviour, place, edit, drift },
    deployedSource: sourceOf(draft),
    editedSource: sourceOf(edited),
    isEditCommitted: edit !== "none" && roll("committed") < 0.5,
    usesKit: "kit" in draft.resources,
    rules: draft.rules,
    droppedFromSchema: draft.droppedFromSchema,
    defaults: draft.defaults,
    flags: draft.flags,
    drift: draft.drift,
    gone: draft.gone,
    outputsRead: outputsRead(edited),
    outputsToKeep: draft.outputsToKeep,
    /** Undoing drift is an update on the deployed commit too, so that commit cannot show what the update hides. */
    canBeSettled: !draft.drift.some(({ name, values }) => name !== "cache" && "tier" in values),
  };
}
