// A stand-in for ESC's evaluator. It knows imports, `merge: false`, references, `fn::secret`, `fn::toJSON`, `fn::toString`
// and providers under `fn::open::`, and no more.
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isSecret = (value) => isObject(value) && "fn::secret" in value;
const functionOf = (value) => isObject(value) && Object.keys(value).find((key) => key.startsWith("fn::"));
const isMap = (value) => isObject(value) && !functionOf(value);

/** An error in a definition, which the service answers with diagnostics. */
export class EscDiagnostic extends Error {}

function merged(base, over) {
  if (!isMap(base) || !isMap(over)) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(base[key], value)])),
  };
}

function valuesOf({ imports = [], values = {} }, find) {
  const names = imports.flatMap((entry) =>
    isObject(entry) ? Object.keys(entry).filter((name) => entry[name].merge !== false) : [entry],
  );
  return [...names.map((name) => valuesOf(find(name), find)), values].reduce(merged);
}

function onTheWire(value) {
  if (isSecret(value)) return { value: value["fn::secret"], secret: true };
  if (Array.isArray(value)) return { value: value.map(onTheWire) };
  if (!isObject(value)) return { value };
  return { value: Object.fromEntries(Object.entries(value).map(([key, item]) => [key, onTheWire(item)])) };
}

const revealed = (_, value) => (isSecret(value) ? value["fn::secret"] : value);

/** A function of one value, whose result is secret if that value holds a secret. */
function textFrom(value, write) {
  const text = write(value);
  return JSON.stringify(value).includes('"fn::secret"') ? { "fn::secret": text } : text;
}

const FUNCTIONS = {
  "fn::toJSON": (value) => textFrom(value, () => JSON.stringify(value, revealed)),
  "fn::toString": (value) => textFrom(value, () => String(revealed("", value) ?? "")),
};

/** `path` is written as `a.b["c.d"]`. */
function lookUp(path, scope) {
  let found = scope.root;
  for (const [, quoted, bare] of path.matchAll(/\["([^"]*)"\]|([^.[]+)/g)) {
    const key = quoted ?? bare;
    if (!isMap(found)) found = resolved(found, scope);
    if (!isMap(found) || !(key in found)) throw new EscDiagnostic(`unknown property "${key}"`);
    found = found[key];
  }
  return resolved(found, scope);
}

/** A text that is one reference takes its value. Within other text, a secret makes the whole secret. */
function resolved(value, scope) {
  if (Array.isArray(value)) return value.map((item) => resolved(item, scope));
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolved(item, scope)]));
  if (isSecret(value)) return value;
  const name = functionOf(value);
  if (name) return (FUNCTIONS[name] ?? scope.providers[name])(resolved(value[name], scope));
  if (typeof value !== "string") return value;
  const [, whole] = /^\$\{([^}]+)\}$/.exec(value) ?? [];
  if (whole) return lookUp(whole, scope);
  let holdsSecret = false;
  const text = value.replace(/\$\$|\$\{([^}]+)\}/g, (_, path) => {
    const part = path ? lookUp(path, scope) : "$";
    holdsSecret ||= isSecret(part);
    return isSecret(part) ? part["fn::secret"] : part;
  });
  return holdsSecret ? { "fn::secret": text } : text;
}

/** The properties of an opened environment. `find` gives the definition of an import. */
export function evaluate(definition, find, providers) {
  const root = valuesOf(definition, find);
  return onTheWire(resolved(root, { root, providers })).value;
}

/** As much of a definition's syntax tree as `pulumi env get` needs. */
export function expressionsOf(values) {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.map(([key, item]) => [key, isMap(item) ? { object: expressionsOf(item) } : {}]));
}
