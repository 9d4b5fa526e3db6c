// Real servers for the real providers, on loopback. Each ends with the environment that it is started in.
import { generateKeyPairSync, randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { etcd, kubeApiServer, moto, vault } from "./toolchain/services.mjs";

/** Below the range from which the system hands out ports, so that no plugin takes one before its server has started. */
const PORTS = { first: 20_000, last: 32_000 };

function isFree(port) {
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => once(server.close(), "close").then(() => true),
    () => false,
  );
}

export async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = randomInt(PORTS.first, PORTS.last);
    if (await isFree(port)) ports.add(port);
  }
  return [...ports];
}

async function untilReady(server, isReady) {
  while (!(await isReady().catch(() => false))) {
    if (server.exitCode !== null) throw new Error(`${server.spawnfile} did not start.\n${server.output.stderr}`);
    await sleep(250);
  }
}

/** moto, which plays AWS's API. Returns its address. */
export async function startMoto(environment) {
  const [port] = await freePorts(1);
  const server = environment.spawn(await moto(), ["-H", "127.0.0.1", "-p", String(port)], { cwd: environment.root });
  const endpoint = `http://127.0.0.1:${port}`;
  await untilReady(server, async () => (await fetch(`${endpoint}/moto-api/`)).ok);
  return endpoint;
}

const AUDIT_WRITES = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "Metadata", users: ["admin"], verbs: ["create", "update", "patch", "delete", "deletecollection"] }],
};

/** A Kubernetes API server with no nodes and no controllers. `patch` plays the part of one. */
export async function startCluster(environment) {
  const token = "cluster-token-5d0c2e81";
  const [client, peer, port] = await freePorts(3);
  const [clientUrl, peerUrl] = [client, peer].map((each) => `http://127.0.0.1:${each}`);
  const host = `https://127.0.0.1:${port}`;
  const file = (name, text) => {
    writeFileSync(join(environment.root, name), text);
    return join(environment.root, name);
  };
  const serve = (program, flags) => {
    const words = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    return environment.spawn(program, words, { cwd: environment.root, env: { GOGC: "100" } });
  };

  serve(await etcd(), {
    "data-dir": "etcd",
    "listen-client-urls": clientUrl,
    "advertise-client-urls": clientUrl,
    "listen-peer-urls": peerUrl,
    "initial-advertise-peer-urls": peerUrl,
    "initial-cluster": `default=${peerUrl}`,
  });
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = file("service-accounts.key", privateKey.export({ type: "pkcs1", format: "pem" }));
  const server = serve(await kubeApiServer(), {
    "etcd-servers": clientUrl,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "endpoint-reconciler-type": "none",
    "secure-port": port,
    "cert-dir": "certificates",
    "token-auth-file": file("tokens.csv", `${token},admin,1,system:masters\n`),
    "authorization-mode": "RBAC",
    "service-account-issuer": host,
    "service-account-key-file": key,
    "service-account-signing-key-file": key,
    "service-cluster-ip-range": "10.96.0.0/16",
    "audit-policy-file": file("audit-policy.json", JSON.stringify(AUDIT_WRITES)),
    "audit-log-path": file("audit.log", ""),
    "disable-admission-plugins": "ServiceAccount,StorageObjectInUseProtection",
  });

  async function call(method, path, body) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/merge-patch+json" };
    const sent = request(host + path, { method, headers, rejectUnauthorized: false, agent: false });
    const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
    const answer = await json(response);
    if (response.statusCode !== 200) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  }
  await untilReady(server, () => call("GET", "/api/v1/namespaces/default"));

  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "admin" } }],
    clusters: [{ name: "test", cluster: { server: host, "insecure-skip-tls-verify": true } }],
    users: [{ name: "admin", user: { token } }],
  };
  return {
    host,
    token,
    kubeconfig: file("kubeconfig", JSON.stringify(kubeconfig)),
    get: (path) => call("GET", path),
    patch: (path, body, manager) => call("PATCH", `${path}?fieldManager=${manager}`, body),
    /** The writes in the server's audit log, apart from dry runs and from `patch`, which names no user agent. */
    writes: () =>
      readFileSync(join(environment.root, "audit.log"), "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .filter(({ userAgent, requestURI }) => userAgent && !requestURI.includes("dryRun=All"))
        .map(({ verb, requestURI }) => `${verb} ${requestURI}`),
  };
}

/** A Vault server in its dev mode, which keeps everything in memory. `call` uses the root token. */
export async function startVaultServer(environment) {
  const token = "root-token-7b41c9e3";
  const [port] = await freePorts(1);
  const address = `http://127.0.0.1:${port}`;
  const flags = ["-dev", "-dev-no-store-token", `-dev-root-token-id=${token}`, `-dev-listen-address=127.0.0.1:${port}`];
  const server = environment.spawn(await vault(), ["server", ...flags], {
    cwd: environment.root,
    env: { GOGC: "100", HOME: environment.root },
  });

  async function call(method, path, body) {
    const headers = { "x-vault-token": token };
    const response = await fetch(`${address}/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }
  // This mount is the last thing that the dev mode sets up.
  await untilReady(server, () => call("GET", "secret/config"));

  const log = join(environment.root, "vault-audit.log");
  await call("PUT", "sys/audit/file", { type: "file", options: { file_path: log } });
  const requests = () =>
    readFileSync(log, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type === "request")
      .map(({ request }) => `${request.operation} ${request.path}`);

  return {
    address,
    token,
    call,
    /** Runs `action`, and returns its result with the requests that the audit log gained, such as `read sys/auth`. */
    async audit(action) {
      const before = requests().length;
      const result = await action();
      return { result, requests: requests().slice(before) };
    },
  };
}
