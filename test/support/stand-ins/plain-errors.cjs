// Preloaded into programs. The SDK prints an uncaught error in colour, and its source maps give frames such as
// node_modules/@pulumi/resource.ts. Colouring one sends Node 20 into a loop that takes a minute and gigabytes.
const util = require("node:util");

util.inspect = new Proxy(util.inspect, {
  apply: (inspect, _this, [value, ...options]) =>
    value instanceof Error && options[0]?.colors
      ? inspect(value, { ...options[0], colors: false })
      : inspect(value, ...options),
});
