// Node scans a CommonJS file that an ES module imports, which for the compiler's takes longer than loading it.
import ts = require("typescript");

export = ts;
