// When an ES module imports a CommonJS file, Node first scans that file for its exports. For the TypeScript compiler, the
// scan takes longer than loading it, so this small file stands in between.
import ts = require("typescript");

export = ts;
