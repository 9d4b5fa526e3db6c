// `rewrite` on an aws program of 50 files, against one `tsc --noEmit` on the same program.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inRounds, printRow, seconds } from "./measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const [FROM, TO] = ["6.83.4", "7.48.0"];
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const service = (index) => `import * as aws from "@pulumi/aws";

const provider = new aws.Provider("p${index}", { region: aws.EUWest1Region, assumeRole: { roleArn: "arn" } });
const vpc = new aws.ec2.Vpc("v${index}", { cidrBlock: "10.${index}.0.0/16" }, { provider });
const role = new aws.iam.Role("r${index}", { assumeRolePolicy: "{}" });
const policyArn: aws.ARN = aws.iam.ManagedPolicies.ReadOnlyAccess;
new aws.iam.RolePolicyAttachment("a${index}", { role, policyArn });
new aws.ec2.Eip("e${index}", { vpc: true });
new aws.lb.TargetGroup("t${index}", { vpcId: vpc.id, port: 80, healthCheck: { path: "/" } });
new aws.lambda.Function("f${index}", { role: role.arn, environment: { variables: { QUEUE: new aws.sqs.Queue("q${index}").url } } });
new aws.dynamodb.Table("d${index}", { hashKey: "id", attributes: [{ name: "id", type: "S" }] });
export const bucket${index} = new aws.s3.Bucket("b${index}", { versioning: { enabled: true } }).arn;
`;

/** Each Node process that a command starts adds its peak to a file. */
const RECORD_PEAK = `process.on("exit", () => require("node:fs").appendFileSync(process.env.PEAKS, process.resourceUsage().maxRSS + "\\n"));`;

export async function benchRewrite() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "bench-rewrite-")));
  const write = (path, content) => writeFileSync(join(cwd, path), content);
  const peaks = { ours: [], tsc: [], skipping: [] };
  const timed = (name, script, args) => async () => {
    write("peaks", "");
    const env = { ...process.env, PEAKS: join(cwd, "peaks"), NODE_OPTIONS: `--require ${join(cwd, ".peak.cjs")}` };
    const time = await seconds(() =>
      execFileSync(process.execPath, [here(script), ...args], { cwd, env, stdio: "pipe" }),
    );
    peaks[name].push(
      readFileSync(env.PEAKS, "utf8")
        .split("\n")
        .reduce((sum, peak) => sum + Number(peak), 0),
    );
    return time;
  };
  try {
    const names = Array.from({ length: 49 }, (_, index) => `service-${index}`);
    for (const [index, name] of names.entries()) write(`${name}.ts`, service(index));
    write("index.ts", names.map((name) => `export * from "./${name}";\n`).join(""));
    write(".peak.cjs", RECORD_PEAK);
    write("Pulumi.yaml", "name: bench\nruntime: nodejs\n");
    write("package.json", JSON.stringify({ dependencies: { "@pulumi/aws": FROM, "@pulumi/pulumi": "3.248.0" } }));
    write("tsconfig.json", JSON.stringify({ compilerOptions: { strict: true, target: "es2020", module: "commonjs" } }));
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, stdio: "pipe" });
    execFileSync("npm", ["cache", "add", `@pulumi/aws@${TO}`], { cwd });

    const { ours, tsc, skipping } = await inRounds(ROUNDS, {
      ours: timed("ours", "../dist/bin/upgrade-stack.js", ["rewrite", "--provider", "aws", "--to", TO, "--dry-run"]),
      tsc: timed("tsc", "../node_modules/typescript/bin/tsc", ["--noEmit"]),
      skipping: timed("skipping", "../node_modules/typescript/bin/tsc", ["--noEmit", "--skipLibCheck"]),
    });
    printRow("`rewrite` of 50 files, against `tsc --noEmit`", { values: ours, against: tsc, target: 1 });
    printRow("the same, against `tsc --noEmit --skipLibCheck`", { values: ours, against: skipping, target: 1 });
    const format = (kilobytes) => `${Math.round(kilobytes / 1024)} MB`;
    printRow("the peaks of its processes' memory, added up", { values: peaks.ours, against: peaks.tsc, format });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
