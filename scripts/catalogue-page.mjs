import { RULE_KINDS } from "../dist/core/rules/rules.js";
import { shippedPlans } from "./shipped-plans.mjs";

const INTRODUCTION = `<!-- Generated from plans/ by \`npm run generate\`. -->

# Catalogue

The rules that ship with upgrade-stack. [Plans](plans.md) explains each kind of rule, and how to add or override one.
A provider that has no plan is still rehearsed and judged, and repaired from its schema.

Each rule's evidence links to its source. _Reproduced_ rules are run against the real provider by this project's tests,
_reported_ ones are stated in the source, and _derived_ ones are reasoned from it.`;

const SINGULAR = {
  stops: "stop",
  blocked: "blocked",
  patches: "patch",
  allowances: "allowance",
  advisories: "advisory",
};
const MAX_TYPES_SHOWN = 3;

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

export function renderCatalogue() {
  const plans = shippedPlans();
  const counts = plans.map(({ plan }) => [
    `[${plan.provider}](#${plan.provider})`,
    ...RULE_KINDS.map((kind) => plan[kind].length || ""),
  ]);
  const overview = table(["Provider", ...RULE_KINDS.map((kind) => kind[0].toUpperCase() + kind.slice(1))], counts);
  return `${[INTRODUCTION, overview, ...plans.map(section)].join("\n\n")}\n`;
}

function section({ file, plan }) {
  const rows = RULE_KINDS.flatMap((kind) =>
    plan[kind].map((rule) => [
      code(rule.id),
      `${SINGULAR[kind]} ${code(rule.version ?? rule.versions ?? rule.at)}`,
      typesOf(rule),
      // Markdown would read the underscores of __meta as emphasis.
      [rule.reason.replace(/__\w+/g, code), rule.use && `Use ${rule.use}.`].filter(Boolean).join(" "),
      `[${rule.evidence}](${rule.source})`,
    ]),
  );
  const bridged = plan.packaging === "terraform" ? ", for the Terraform provider behind Pulumi's bridge" : "";
  return [
    `## ${plan.provider}`,
    `[${file}](../plans/${file})${bridged}.`,
    table(["Rule", "Kind and version", "Types", "Reason", "Evidence"], rows),
  ].join("\n\n");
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
