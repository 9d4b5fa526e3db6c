// Preloaded into programs. The SDK's closure serializer loads TypeScript and much of npm, which is half of what a small
// program costs. Here it loads when it is first called.
const LATE = {
  serializeClosure: ["serializeFunctionAsync", "serializeFunction"],
  codePaths: ["computeCodePaths"],
};

for (const [name, functions] of Object.entries(LATE)) {
  const file = require.resolve(`@pulumi/pulumi/runtime/closure/${name}`);
  const exports = {};
  for (const each of functions) {
    exports[each] = (...args) => {
      if (require.cache[file].exports === exports) delete require.cache[file];
      return require(file)[each](...args);
    };
  }
  require.cache[file] = { id: file, filename: file, loaded: true, exports };
}
