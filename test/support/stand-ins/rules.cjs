// The rules that make the provider stand-in misbehave. The format is in ../README.md.
const { writeSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { isDeepStrictEqual } = require("node:util");
const satisfies = require("semver/functions/satisfies");
const values = require("./values.cjs");

const EXACT = ["provider", "type", "name", "stack", "backend", "preview"];
const SELECTORS = [...EXACT, "versions", "method", "when", "times"];
const EDITS = ["set", "copy", "rename", "reveal", "unwrap", "wrap", "secret", "unknown", "remove", "id", "notFound"];
const DIFFS = ["update", "replace", "forcesNew", "unchanged", "againstOutput", "deleteFirst"];
const EFFECTS = ["delay", "hang", "crash", "fail", "token", ...DIFFS, ...EDITS];

const KINDS = {
  absent: (value) => value == null,
  present: (value) => value != null,
  list: Array.isArray,
  object: (value) => value?.constructor === Object,
  string: (value) => typeof value === "string",
  number: (value) => typeof value === "number",
};

const list = (value) => [value ?? []].flat();
const rooted = (path) => (/^(inputs|outputs|config)\./.test(path) ? path : `outputs.${path}`);
const get = (call, path) => values.get(call, rooted(path));
const set = (call, path, value) => values.set(call, rooted(path), value);

/** A misspelt rule would never fire, and its test might pass for the wrong reason. */
function validate(rule) {
  const unknown = [
    ...Object.keys(rule).filter((key) => !SELECTORS.includes(key) && !EFFECTS.includes(key)),
    ...list(rule.when).flatMap(({ path, is, equals, not, ...rest }) => Object.keys(rest)),
    ...list(rule.when).flatMap(({ is }) => (is && !KINDS[is] ? [is] : [])),
  ];
  if (unknown.length > 0) throw new Error(`Unknown "${unknown[0]}" in the stand-in rule ${JSON.stringify(rule)}`);
}

function methodsOf(rule) {
  if (rule.method) return list(rule.method);
  if (rule.token) return ["Configure"];
  if (DIFFS.some((key) => rule[key])) return ["Diff"];
  if (rule.unknown) return ["Create", "Update"];
  if (EDITS.some((key) => key in rule)) return ["Read"];
  return ["Check", "Diff", "Create", "Read", "Update", "Delete"];
}

function holds(condition, call) {
  const value = values.plain(get(call, condition.path));
  const met =
    "equals" in condition ? isDeepStrictEqual(value, condition.equals) : KINDS[condition.is ?? "present"](value);
  return condition.not ? !met : met;
}

function matches(rule, call) {
  return (
    methodsOf(rule).includes(call.method) &&
    EXACT.every((key) => !(key in rule) || list(rule[key]).includes(call[key])) &&
    (!rule.versions || satisfies(call.version, rule.versions, { includePrerelease: true })) &&
    list(rule.when).every((condition) => holds(condition, call))
  );
}

/** The rules that apply to a call, once they have had their chance to stall it or fail it. */
async function enforce(store, call) {
  const rules = store.rules().filter((rule) => matches(rule, call) && (!rule.times || store.claim(rule)));
  for (const rule of rules) {
    if (rule.delay) await sleep(rule.delay);
    while (rule.hang && store.rules().some((current) => isDeepStrictEqual(current, rule))) await sleep(100);
    if (rule.crash) {
      if (rule.crash !== true) writeSync(2, `${rule.crash}\n`);
      process.exit(2);
    }
    if (rule.token && values.plain(call.config.token) !== rule.token) throw new Error("401: the token is not valid");
    if (rule.fail) {
      throw new Error(rule.fail.replace(/\{\{(.+?)\}\}/g, (_, path) => JSON.stringify(values.plain(get(call, path)))));
    }
  }
  return rules;
}

/** Changes the `id`, `inputs` and `outputs` of a call into what the provider will answer. */
function edit(rule, call) {
  const transfer = (pairs, change) => {
    for (const [from, targets] of Object.entries(pairs ?? {})) {
      const value = get(call, from);
      if (value !== undefined) for (const to of list(targets)) set(call, to, change(structuredClone(value)));
    }
  };
  const convert = (paths, change) => {
    for (const path of list(paths)) transfer({ [path]: path }, change);
  };

  for (const [path, value] of Object.entries(rule.set ?? {})) set(call, path, value);
  transfer(rule.copy, (value) => value);
  transfer(rule.rename, (value) => value);
  transfer(rule.reveal, values.plain);
  convert(rule.unwrap, (value) => values.inside(value, (item) => (Array.isArray(item) ? (item[0] ?? null) : item)));
  convert(rule.wrap, (value) => values.inside(value, list));
  convert(rule.secret, values.secret);
  if (call.preview) for (const path of list(rule.unknown)) set(call, path, values.UNKNOWN);
  for (const path of [...Object.keys(rule.rename ?? {}), ...list(rule.remove)]) set(call, path, undefined);
  if (rule.id) call.id = rule.id;
  if (rule.notFound) call.id = "";
}

module.exports = { edit, enforce, list, validate };
