// Sandboxes on other backends than a folder. See README.md.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { emptySandbox } from "./sandbox.mjs";
import { freePorts } from "./servers.mjs";
import { CLOUD_TOKEN, CLOUD_USER, startCloudApi } from "./stand-ins/cloud-api.mjs";
import { writeLauncher } from "./stand-ins/control.mjs";
import { seaweedfs } from "./toolchain/services.mjs";

const PARTS = ["master", "volume", "filer", "s3"];

/** An environment that is logged in to the Pulumi Cloud stand-in, with no project yet. */
export async function cloudSandbox(options) {
  // With no passphrase set either, its stacks get the service's own keys.
  const box = await emptySandbox({ ...options, passphrase: true });
  const api = await startCloudApi();
  box.onClose(api.close);
  Object.assign(box.env, {
    PULUMI_BACKEND_URL: api.url,
    PULUMI_ACCESS_TOKEN: CLOUD_TOKEN,
    PULUMI_CONFIG_PASSPHRASE: undefined,
  });
  return { ...box, api };
}

/**
 * Makes an organization of a `cloudSandbox` require a policy pack, which is already in the CLI's cache. Each policy is
 * `{ name, level, message, forbids }`, and is violated by a resource that has the input `forbids`. Returns its folder.
 */
export function requirePolicyPack(box, organization, name, policies) {
  const folder = join(box.home, "policies", organization, `pulumi-analyzer-${name}-v1.0.0`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "PulumiPolicy.yaml"), "runtime: nodejs\n");
  writeFileSync(join(folder, "policies.json"), JSON.stringify({ name, policies }));
  writeLauncher(join(box.bin, "pulumi-analyzer-policy"), "policy-pack.cjs");
  box.api.requiredPolicies = [{ name, version: 1, versionTag: "1.0.0" }];
  return folder;
}

/** An environment whose backend is a bucket on a real S3-compatible server, with no project yet. */
export async function s3Sandbox(options) {
  const box = await emptySandbox(options);
  const folder = join(box.root, "seaweedfs");
  mkdirSync(folder);
  const names = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const identities = [
    { name: "sandbox", credentials: [{ accessKey: "sandbox", secretKey: "sandbox" }], actions: ["Admin"] },
    // The test's own requests are not signed.
    { name: "anonymous", actions: ["Admin"] },
  ];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));
  const words = [
    ...[
      "server",
      "-s3",
      "-s3.config=s3.json",
      `-dir=${folder}`,
      "-ip=127.0.0.1",
      "-ip.bind=127.0.0.1",
      "-master.telemetry=false",
    ],
    ...["-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=0", "-s3.port.iceberg=0"],
    ...["filer", "s3"].map((part) => `-${part}.localSocket=${part}.sock`),
    ...names.map((name, index) => `-${name}=${ports[index]}`),
  ];
  const server = box.spawn(await seaweedfs(), words, { cwd: folder, env: { HOME: folder, GOGC: "100" } });
  // No flag moves these sockets into the sandbox.
  box.onClose(() => {
    for (const part of PARTS)
      rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[names.indexOf(`${part}.port.grpc`)]}.sock`, { force: true });
  });
  const endpoint = `http://127.0.0.1:${ports[names.indexOf("s3.port")]}`;
  const put = async (path, body) => {
    const response = await fetch(`${endpoint}/${path}`, { method: "PUT", body }).catch(() => undefined);
    if (!response?.ok)
      throw new Error(`SeaweedFS answers ${response?.status} to ${path}:\n${server.output.stderr.slice(-2000)}`);
  };
  const patience = { timeout: 300_000, interval: 500 };
  await vi.waitFor(() => put("state"), patience);
  await vi.waitFor(() => put("state/ready", "ready"), patience);

  Object.assign(box.env, {
    PULUMI_BACKEND_URL: `s3://state/team?endpoint=${endpoint}&region=us-east-1&s3ForcePathStyle=true`,
    AWS_ACCESS_KEY_ID: "sandbox",
    AWS_SECRET_ACCESS_KEY: "sandbox",
    AWS_CONFIG_FILE: join(folder, "none"),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, "none"),
    AWS_EC2_METADATA_DISABLED: "true",
  });
  /** Each object's key, time and hash. */
  const listing = async () => (await fetch(`${endpoint}/state?list-type=2&prefix=team/`)).text();
  return { ...box, listing };
}

/** Holds a stack of the project `fixture`, as someone else's update would. Returns the function that lets it go. */
export function lockStack(box, stack = "dev") {
  const inCloud = box.api?.stacks.get(`${CLOUD_USER}/fixture/${stack}`);
  if (inCloud) {
    inCloud.busy = true;
    return () => Object.assign(inCloud, { busy: false });
  }
  const folder = join(box.backend, ".pulumi", "locks", "organization", "fixture", stack);
  const holder = { pid: 4242, username: "colleague", hostname: "their-laptop", timestamp: new Date() };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "theirs.json"), JSON.stringify(holder));
  return () => rmSync(join(folder, "theirs.json"), { force: true });
}
