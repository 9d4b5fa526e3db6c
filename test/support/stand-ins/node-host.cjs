// A stand-in for pulumi-language-nodejs, which conda-forge does not carry. The SDK's own runner runs the program.
const { execFile, spawn } = require("node:child_process");
const { once } = require("node:events");
const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { promisify } = require("node:util");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const messages = require("@pulumi/pulumi/proto/language_pb");
const { PluginDependency, PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const generatorFor = require("./sdk-generator.cjs");
const serve = require("./serve.cjs");

/** The runner's exit code when it has already reported the program's error. */
const ALREADY_REPORTED = 32;

/** The real host adds this to the exit code once it has seen V8's last words on standard error. */
const OUT_OF_MEMORY =
  ". Detected a possible out of memory error. Consider increasing the memory available to the nodejs process.";

const RUNNER = "@pulumi/pulumi/cmd/run";

function* manifestsIn(modules) {
  if (!existsSync(modules)) return;
  for (const name of readdirSync(modules)) {
    const folder = join(modules, name);
    if (name.startsWith("@")) yield* manifestsIn(folder);
    else if (existsSync(join(folder, "package.json"))) {
      yield JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      yield* manifestsIn(join(folder, "node_modules"));
    }
  }
}

function getRequiredPlugins(request) {
  const response = new messages.GetRequiredPluginsResponse();
  let folder = request.getInfo().getProgramDirectory();
  while (!existsSync(join(folder, "node_modules")) && folder !== dirname(folder)) folder = dirname(folder);
  for (const { name, version, pulumi } of manifestsIn(join(folder, "node_modules"))) {
    if (!pulumi?.resource) continue;
    const plugin = new PluginDependency().setKind("resource").setName(pulumi.name ?? name.split("/").pop());
    response.addPlugins(plugin.setVersion(pulumi.version ?? version).setServer(pulumi.server ?? ""));
  }
  return response;
}

async function run(request) {
  const info = request.getInfo();
  const options = info.getOptions()?.toJavaScript() ?? {};
  const runner = require.resolve(RUNNER, { paths: [info.getProgramDirectory()] });
  const args = [
    ...(options.nodeargs?.split(" ") ?? []),
    `--require=${require.resolve("./plain-errors.cjs")}`,
    // A project with an SDK of its own may be a benchmark, which must load all that a user's program loads.
    ...(runner === require.resolve(RUNNER) ? [`--require=${require.resolve("./late-closures.cjs")}`] : []),
    runner,
    `--engine=${process.argv.at(-1)}`,
    `--monitor=${request.getMonitorAddress()}`,
    `--organization=${request.getOrganization()}`,
    `--project=${request.getProject()}`,
    `--stack=${request.getStack()}`,
    `--root-directory=${info.getRootDirectory()}`,
    `--pwd=${request.getPwd()}`,
    `--parallel=${request.getParallel()}`,
    ...(request.getDryrun() ? ["--dry-run"] : []),
    info.getEntryPoint(),
  ];
  const env = {
    ...process.env,
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().entries())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
    PULUMI_NODEJS_TYPESCRIPT: String(options.typescript !== false),
    PULUMI_NODEJS_TSCONFIG_PATH: options.tsconfig,
  };
  const program = spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "pipe"] });
  process.on("exit", () => program.kill("SIGKILL"));
  let printed = "";
  program.stderr.on("data", (chunk) => {
    printed += chunk;
    process.stderr.write(chunk);
  });
  const [code] = await once(program, "close");

  const response = new messages.RunResponse();
  if (code === ALREADY_REPORTED) return response.setBail(true);
  if (code === 0) return response;
  const remark = printed.includes("<--- Last few GCs --->") ? OUT_OF_MEMORY : "";
  return response.setError(`Program exited with non-zero exit code: ${code ?? -1}${remark}`);
}

async function installDependencies(request) {
  await promisify(execFile)("npm", ["install"], { cwd: request.getInfo().getProgramDirectory() });
}

serve(LanguageRuntimeService, {
  getPluginInfo: () => new PluginInfo(),
  getRequiredPlugins,
  installDependencies,
  run,
  generatePackage: generatorFor("nodejs"),
});
