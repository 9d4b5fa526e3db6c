// A stand-in for ESC's evaluator. It knows imports, `merge: false`, `fn::secret` and dotted references, and no more.
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isSecret = (value) => isObject(value) && "fn::secret" in value;
const isMap = (value) => isObject(value) && !isSecret(value);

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

/** A text that is one reference takes its value. Within other text, a secret makes the whole secret. */
function resolved(value, root) {
  const lookUp = (path) =>
    resolved(
      path.split(".").reduce((parent, key) => parent[key], root),
      root,
    );
  if (Array.isArray(value)) return value.map((item) => resolved(item, root));
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolved(item, root)]));
  if (typeof value !== "string") return value;
  const [, whole] = /^\$\{([^}]+)\}$/.exec(value) ?? [];
  if (whole) return lookUp(whole);
  let holdsSecret = false;
  const text = value.replace(/\$\$|\$\{([^}]+)\}/g, (_, path) => {
    const part = path ? lookUp(path) : "$";
    holdsSecret ||= isSecret(part);
    return isSecret(part) ? part["fn::secret"] : part;
  });
  return holdsSecret ? { "fn::secret": text } : text;
}

/** The properties of an opened environment. `find` gives the definition of an import. */
export function evaluate(definition, find) {
  const values = valuesOf(definition, find);
  return onTheWire(resolved(values, values)).value;
}

/** As much of a definition's syntax tree as `pulumi env get` needs. */
export function expressionsOf(values) {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.map(([key, item]) => [key, isMap(item) ? { object: expressionsOf(item) } : {}]));
}
