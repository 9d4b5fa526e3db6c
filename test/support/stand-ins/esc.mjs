// A stand-in for ESC's evaluator. It knows imports, `merge: false` and `fn::secret`, and no other expression.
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

/** The properties of an opened environment. `find` gives the definition of an import. */
export function evaluate(definition, find) {
  return onTheWire(valuesOf(definition, find)).value;
}
