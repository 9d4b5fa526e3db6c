import { RULE_KINDS } from "../dist/core/rules/plan.js";
import { MECHANISMS, shippedGuides } from "./sdk-guides.mjs";
import { removalsOf } from "./sdk-lists.mjs";
import { shippedPlans } from "./shipped-plans.mjs";

const INTRODUCTION = `<!-- Generated from plans/ by \`npm run generate\`. -->

# Catalogue

The rules that ship with upgrade-stack. [Plans](plans.md) explains each kind of rule, and how to add or override one.
A provider that has no plan is still rehearsed and judged, and repaired from its schema.

Each rule's evidence links to its source. _Reproduced_ rules are run against the real provider by this project's tests,
_reported_ ones are stated in the source, and _derived_ ones are reasoned from it.`;

const COVERAGE = `## Coverage of the migration guides

[plans/guides](../plans/guides) lists the items of these official guides, and says what meets each: a rule on this page,
or one of five mechanisms that need no rule.`;

const MEANINGS = `- \`removed-type\`: a resource type is gone or renamed. The tool names it, and renames it if it has one successor.
- \`changed-property\`: an input, output or provider setting is removed, renamed, retyped or newly required. The tool lists
  the edit, and repairs the state where that loses nothing.
- \`preview\`: the change shows as an update or a replacement in the rehearsal, which blocks the upgrade.
- \`program-error\`: the program fails in the rehearsal, or the provider refuses its inputs.
- \`no-effect\`: the change cannot affect an existing stack.

A test checks that each rule exists, and that each \`removed-type\` is in the lists below. \`npm run check:guides\` holds each
\`changed-property\` against the declarations in the provider's Node SDKs. The labels \`preview\`, \`program-error\` and
\`no-effect\` were given by a language model that read the guide, and no run has confirmed them.

[plans/types](../plans/types) lists the types that each major removes from the Node SDK. A successor is a type of the newer
release that declares an alias for the removed one. For azure-native, each API version of a type counts as one.`;

const REGENERATING = `After a provider's release, run \`npm run generate:types\` and \`npm run check:guides\`, which both need the npm registry,
and then \`npm run generate\`.`;

const SINGULAR = {
  stops: "stop",
  blocked: "blocked",
  patches: "patch",
  rewrites: "rewrite",
  allowances: "allowance",
  advisories: "advisory",
  noRefresh: "no refresh",
};
const MAX_TYPES_SHOWN = 3;

const code = (text) => `\`${text}\``;
const anchorOf = (title) => title.toLowerCase().replace(/[()]/g, "").replaceAll(" ", "-");
const row = (cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

export function renderCatalogue() {
  const plans = shippedPlans().map((it, _, all) => ({ ...it, title: titleOf(it.plan, all) }));
  const counts = plans.map(({ plan, title }) => [
    `[${title}](#${anchorOf(title)})`,
    ...RULE_KINDS.map((kind) => plan[kind].length || ""),
  ]);
  const overview = table(["Provider", ...RULE_KINDS.map((kind) => kind[0].toUpperCase() + kind.slice(1))], counts);
  return `${[INTRODUCTION, overview, coverage(), ...plans.map(section)].join("\n\n")}\n`;
}

/** A provider that has a plan for each packaging keeps its plain name for Pulumi's own. */
function titleOf(plan, all) {
  const shared = all.some((other) => other.plan !== plan && other.plan.provider === plan.provider);
  return shared && plan.packaging === "terraform" ? `${plan.provider} (Terraform)` : plan.provider;
}

function coverage() {
  const guides = shippedGuides();
  const met = guides.map(({ file, guide: { provider, major, source, items } }) => [
    `[${provider} ${major}](${source})`,
    `[${items.length}](../plans/guides/${file})`,
    items.filter(({ rules }) => rules).length || "",
    ...MECHANISMS.map((mechanism) => items.filter(({ by }) => by === mechanism).length || ""),
  ]);
  const removals = guides.map(({ guide: { provider, major } }) => {
    const { from, to, removed } = removalsOf(provider, major);
    const succeeded = removed.filter(({ successors }) => successors.length > 0);
    return [`${provider} ${major}`, `${from} and ${to}`, removed.length, succeeded.length];
  });
  return [
    COVERAGE,
    table(["Guide", "Items", "A rule", ...MECHANISMS.map(code)], met),
    MEANINGS,
    table(["Major", "Releases compared", "Removed types", "With a successor"], removals),
    REGENERATING,
  ].join("\n\n");
}

function section({ file, plan, title }) {
  const rows = RULE_KINDS.flatMap((kind) =>
    plan[kind].map((rule) => [
      code(rule.id),
      kindAndVersion(kind, rule),
      typesOf(rule),
      // Markdown would read the underscores of __meta as emphasis.
      [rule.reason.replace(/__\w+/g, code), rule.use && `Use ${rule.use}.`].filter(Boolean).join(" "),
      `[${rule.evidence}](${rule.source})`,
    ]),
  );
  const bridged = plan.packaging === "terraform" ? ", for the Terraform provider behind Pulumi's bridge" : "";
  return [
    `## ${title}`,
    `[${file}](../plans/${file})${bridged}.`,
    table(["Rule", "Kind and version", "Types", "Reason", "Evidence"], rows),
  ].join("\n\n");
}

function kindAndVersion(kind, rule) {
  const version = rule.version ?? rule.versions ?? rule.at;
  return version ? `${SINGULAR[kind]} ${code(version)}` : SINGULAR[kind];
}

function typesOf({ type, types = type ? [type] : [] }) {
  if (types.length === 0) return "any";
  const names = types.map((token) => code(token.includes("*") ? token : shortName(token)));
  const more = names.length - MAX_TYPES_SHOWN;
  return names.slice(0, MAX_TYPES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** `storage.Bucket` for `gcp:storage/bucket:Bucket`. */
function shortName(token) {
  if (token.startsWith("pulumi:providers:")) return "Provider";
  const [, ...path] = token.split(":");
  return path
    .map((part) => part.split("/")[0])
    .filter((part) => part !== "index")
    .join(".");
}
