// Bundles the compiled command line, because Node takes longer to load its modules one by one than `path` takes to run.
import { chmodSync, writeFileSync } from "node:fs";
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

/** Gives `code` to the files that match `importer`, in place of their imports that match `name`. */
function replacing({ name, importer, code }) {
  const id = `\0${name.source}`;
  return {
    name: `replace ${name}`,
    // On Windows, the importer's path has backslashes.
    resolveId: (imported, from) => (name.test(imported) && importer.test(from.replaceAll("\\", "/")) ? id : null),
    load: (loaded) => (loaded === id ? code : null),
  };
}

// yargs only ever measures our help, which is ASCII. Its tables of emoji widths would be half of `--help`.
const asciiHelp = replacing({
  name: /^string-width$/,
  importer: /node_modules\/(yargs|cliui)\//,
  code: "export default (text) => text.length;",
});

// Only a program serializes closures, and the command runs none in its own process. They need TypeScript and much of npm.
const noClosures = replacing({
  name: /^\.\/closure\//,
  importer: /node_modules\/@pulumi\/pulumi\/runtime\/index\.js$/,
  code: "module.exports = {};",
});

await build({
  input: { "upgrade-stack": "dist/cli/main.js" },
  platform: "node",
  // These load files of their own at run time.
  external: [/^@temporalio\//, "pino"],
  // jsonc-parser's main build hides its imports.
  resolve: { mainFields: ["module", "main"] },
  // yargs resolves modules only for a config file's `extends`, and is given no such file.
  transform: { define: { "import.meta.resolve": "undefined" } },
  // As deep as dist/system, so that `packageFile` finds the same folder. Node loads CommonJS faster.
  output: { dir: "dist/bin", format: "cjs", strict: true },
  plugins: [asciiHelp, noClosures, notices],
});
writeFileSync("dist/bin/package.json", '{ "type": "commonjs" }\n');
chmodSync("dist/bin/upgrade-stack.js", 0o755);
