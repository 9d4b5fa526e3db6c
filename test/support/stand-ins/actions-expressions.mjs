// Evaluates the `${{ }}` expressions of GitHub Actions, as far as the action and the example workflows use them.

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;
/** A string, or else a function's name, or else a path such as `steps.prepare.outputs.runs-dir`. */
const TOKEN = /'([^']*)'|(\w+)\(|([a-z_][\w.-]*)/gi;

/** GitHub compares strings without regard to case. This does not, and so is the stricter. */
function evaluate(expression, context) {
  const functions = {
    always: () => true,
    cancelled: () => false,
    success: () => !context.hasFailed,
    failure: () => context.hasFailed,
    contains: (list, item) => list.includes(item),
    fromJSON: JSON.parse,
    toJSON: (value) => JSON.stringify(value, null, 2),
  };
  const lookUp = (path) => {
    const [name, ...keys] = path.split(".");
    if (!(name in context)) throw new Error(`Unrecognized named-value: '${name}'`);
    return keys.reduce((value, key) => value?.[key], context[name]) ?? null;
  };
  const code = expression.replace(TOKEN, (token, text, functionName, path) => {
    if (text !== undefined) return JSON.stringify(text);
    if (functionName) return `functions.${functionName}(`;
    return ["true", "false", "null"].includes(path) ? token : `lookUp("${path}")`;
  });
  return new Function("functions", "lookUp", `return (${code});`)(functions, lookUp);
}

export function interpolate(text, context) {
  return String(text).replace(EXPRESSION, (_, expression) => String(evaluate(expression, context) ?? ""));
}

export function interpolateAll(mapping = {}, context) {
  return Object.fromEntries(Object.entries(mapping).map(([name, text]) => [name, interpolate(text, context)]));
}

/** A condition that calls no status function holds only while nothing has failed. */
export function holds(condition = "success()", context) {
  const expression = condition.replace(EXPRESSION, "$1");
  const asksForStatus = /\b(always|cancelled|success|failure)\(/.test(expression);
  return Boolean(evaluate(asksForStatus ? expression : `success() && (${expression})`, context));
}
