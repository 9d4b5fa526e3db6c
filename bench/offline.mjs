// Start-up time, and `patch` on large states.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtCli } from "../test/support/environment.mjs";
import { inRounds, printRow, seconds } from "./measure.mjs";

const TARGET = ["--provider", "gcp", "--to", "8.3.1"];
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS*1024))";
const PARSE_AND_STRINGIFY = `
  const text = require("node:fs").readFileSync(process.argv[1], "utf8");
  const started = performance.now();
  JSON.stringify(JSON.parse(text), null, 4);
  console.log((performance.now() - started) / 1000);`;

/** A state as gcp 6 writes it. Every fifth resource is a forwarding rule, which needs a patch. */
function stateOf(count) {
  const urn = (type, name) => `urn:pulumi:dev::bench::${type}::${name}`;
  const root = { urn: urn("pulumi:pulumi:Stack", "bench-dev"), type: "pulumi:pulumi:Stack" };
  const settings = { project: "example", version: "6.67.1" };
  const type = "pulumi:providers:gcp";
  const provider = {
    urn: urn(type, "default_6_67_1"),
    type,
    custom: true,
    id: "1",
    inputs: settings,
    outputs: settings,
  };
  const resources = Array.from({ length: count }, (_, index) => {
    const isRule = index % 5 === 0;
    const type = isRule ? "gcp:compute/forwardingRule:ForwardingRule" : "gcp:compute/firewall:Firewall";
    const name = `resource-${index}`;
    const id = `projects/example/regions/us-central1/resources/${name}`;
    const inputs = {
      __defaults: ["name"],
      name,
      network: "default",
      allows: [{ protocol: "tcp", ports: ["80", "443"] }],
    };
    const outputs = {
      ...inputs,
      __meta: '{"schema_version":"1"}',
      id,
      selfLink: `https://compute.example/v1/${id}`,
      creationTimestamp: "2024-01-01T00:00:00Z",
      project: "example",
      ...(isRule && { serviceDirectoryRegistrations: [] }),
    };
    return {
      urn: urn(type, name),
      custom: true,
      id,
      type,
      inputs,
      outputs,
      parent: root.urn,
      provider: `${provider.urn}::1`,
    };
  });
  return JSON.stringify({ version: 3, deployment: { resources: [root, provider, ...resources] } }, null, 4);
}

export async function benchOffline() {
  // Where this is set, reading the certificates triples Node's own start-up, which would flatter the ratios.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const cwd = mkdtempSync(join(tmpdir(), "bench-"));
  const node = (...words) => execFileSync(process.execPath, words, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const timed = (words) => () => seconds(() => node(...words));
  const patch = (count) => [builtCli, "patch", ...TARGET, "--state", `${count}.json`, "--out", "out.json"];
  try {
    for (const count of [100, 5000, 50_000]) writeFileSync(join(cwd, `${count}.json`), stateOf(count));

    const path = [builtCli, "path", ...TARGET, "--state", "../100.json"];
    mkdirSync(join(cwd, "plain"));
    mkdirSync(join(cwd, "planned"));
    writeFileSync(join(cwd, "planned", "upgrade-stack.yaml"), "formatVersion: 1\nprovider: gcp\n");
    const starts = await inRounds(21, {
      node: timed(["-e", "0"]),
      help: timed([builtCli, "--help"]),
      path: timed([...path, "--cwd", "plain"]),
      planned: timed([...path, "--cwd", "planned"]),
    });
    printRow("`--help`, against `node -e 0`", { values: starts.help, against: starts.node, target: 6 });
    printRow("offline `path`, against `node -e 0`", { values: starts.path, against: starts.node, target: 6 });
    printRow("the same, with a plan of the project's own", { values: starts.planned, against: starts.node, target: 6 });

    const { large, small, plain } = await inRounds(3, {
      large: timed(patch(50_000)),
      small: timed(patch(5000)),
      plain: () => Number(node("-e", PARSE_AND_STRINGIFY, "50000.json")),
    });
    printRow("`patch` on 50,000 resources, against parse and stringify", { values: large, against: plain, target: 5 });
    printRow("the same, against 5,000", { values: large, against: small, target: 10 });
    printRow("its peak memory, against the file's size", {
      values: [Number(spawnSync(process.execPath, ["--import", PRINT_PEAK, ...patch(50_000)], { cwd }).stderr)],
      against: [statSync(join(cwd, "50000.json")).size],
      target: 12,
      format: (bytes) => `${Math.round(bytes / 2 ** 20)} MB`,
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
