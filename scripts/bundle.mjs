// Bundles the compiled command line, because Node takes longer to load its modules one by one than `path` takes to run.
import { chmodSync } from "node:fs";
import { build } from "rolldown";
import { licensePlugin } from "rolldown-license-plugin";

const notices = licensePlugin({
  done(packages, context) {
    const sections = packages.map(({ name, version, license, licenseText }) =>
      [`${name} ${version} (${license})`, licenseText].join("\n\n"),
    );
    context.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source: sections.join("\n\n") });
  },
});

// yargs only ever measures our help, which is ASCII. Its tables of emoji widths would be half of `--help`.
const ASCII_WIDTH = "\0ascii-width";
const asciiHelp = {
  name: "ascii-help",
  resolveId: (name, importer) =>
    name === "string-width" && /node_modules\/(yargs|cliui)\//.test(importer) ? ASCII_WIDTH : null,
  load: (id) => (id === ASCII_WIDTH ? "export default (text) => text.length;" : null),
};

await build({
  input: { "upgrade-stack": "dist/cli/main.js" },
  platform: "node",
  // These load files of their own at run time.
  external: [/^@pulumi\//, /^@temporalio\//, "pino"],
  // jsonc-parser's main build hides its imports.
  resolve: { mainFields: ["module", "main"] },
  // As deep as dist/system, so that `packageFile` finds the same folder.
  output: { dir: "dist/bin" },
  plugins: [asciiHelp, notices],
});
chmodSync("dist/bin/upgrade-stack.js", 0o755);
