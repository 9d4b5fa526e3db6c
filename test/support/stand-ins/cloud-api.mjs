// A stand-in for Pulumi Cloud's HTTP API: as much of it as the CLI's client uses for stacks, secrets, ESC and policies.
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { parse, stringify } from "yaml";
import { EscDiagnostic, evaluate, expressionsOf } from "./esc.mjs";
import { listen, sendJson } from "./loopback.mjs";

export const CLOUD_USER = "someone";
export const CLOUD_TOKEN = "pul-stand-in";

const STACK = "/api/stacks/(?<id>[^/]+/[^/]+/[^/]+)";
const UPDATE = `${STACK}/update/(?<update>[^/]+)`;
/** CLIs that know ESC projects use the second form. */
const ESC = "/api/(?:preview|esc)/environments/(?<org>[^/]+)";

const refusal = (code, message) => Object.assign(new Error(message), { code });

/** Each stack has a key of its own, so a ciphertext opens nowhere else. Both sides are base64, as on the wire. */
function encrypt({ key }, plaintext) {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", key, nonce);
  const sealed = [cipher.update(plaintext ?? "", "base64"), cipher.final()];
  return Buffer.concat([nonce, cipher.getAuthTag(), ...sealed]).toString("base64");
}

function decrypt({ key }, ciphertext) {
  const bytes = Buffer.from(ciphertext, "base64");
  const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString("base64");
}

export async function startCloudApi() {
  const [stacks, updates, opened] = [new Map(), new Map(), new Map()];
  const api = {
    /** By `org/project/stack`. While a stack's `busy` is set, someone else's update holds it. */
    stacks,
    /** Definitions by `org/project/name`. */
    environments: new Map(),
    /** By a role's ARN, the subjects that the role trusts when `fn::open::aws-login` logs in by OIDC. */
    trustedSubjects: new Map(),
    /** `{ name, versionTag }` of the policy packs that every update and preview must run. */
    requiredPolicies: [],
    /** `{ kind, stack }` for each import, and for each update or preview that started. */
    operations: [],
    /** `METHOD /path` of every request. */
    requests: [],
    /** Requests that the stand-in has no answer for. */
    unknown: [],
  };

  function begin(stack, kind) {
    if ((stack.busy || stack.running) && kind !== "preview")
      throw refusal(409, "Conflict: Another update is currently in progress.");
    api.operations.push({ kind, stack: stack.id });
    if (kind === "preview") return;
    const [version, time] = [stack.history.length + 1, Math.floor(Date.now() / 1000)];
    stack.history.unshift({ version, kind, result: "succeeded", startTime: time, endTime: time, state: stack.state });
  }

  function write(stack, state) {
    stack.state = state;
    stack.history[0].state = state;
  }

  /** The subject names the environment that was opened, and not the import that logs in. A stack's own has no name. */
  function open(org, definition, openedName = "<yaml>") {
    const id = randomUUID();
    const subject = `pulumi:environments:org:${org}:env:${openedName}`;
    const providers = { "fn::open::aws-login": ({ oidc }) => logInToAws(oidc.roleArn, subject) };
    opened.set(id, { properties: evaluate(definition, (name) => environment(org, name), providers) });
    return { id };
  }

  function logInToAws(roleArn, subject) {
    if (!api.trustedSubjects.get(roleArn)?.includes(subject)) {
      throw new EscDiagnostic(`AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity for ${subject}`);
    }
    return { accessKeyId: "ASIA-stand-in", secretAccessKey: { "fn::secret": "hush-oidc" } };
  }

  function environment(org, name) {
    const found = api.environments.get(`${org}/${name.includes("/") ? name : `default/${name}`}`);
    if (!found) throw refusal(404, `Not Found: environment ${org}/${name}`);
    return found;
  }

  const routes = {
    "GET /api/user": () => ({ githubLogin: CLOUD_USER, organizations: [] }),
    "GET /api/user/organizations/default": () => ({ gitHubLogin: CLOUD_USER }),
    "GET /api/capabilities": () => ({ capabilities: [] }),
    "GET /api/user/stacks": ({ query }) => ({
      stacks: [...stacks.values()]
        .map(({ summary }) => summary)
        .filter(({ projectName }) => projectName === (query.get("project") ?? projectName)),
    }),
    "POST /api/stacks/(?<orgName>[^/]+)/(?<projectName>[^/]+)": ({ orgName, projectName, body }) => {
      const { stackName, config } = body;
      if (config) api.environments.set(`${orgName}/${config.environment}`, {});
      const id = `${orgName}/${projectName}/${stackName}`;
      const summary = { orgName, projectName, stackName };
      const state = { version: 3, deployment: {} };
      stacks.set(id, { id, summary, config, key: randomBytes(32), state, history: [], busy: false });
    },
    [`GET ${STACK}`]: ({ stack }) => ({ ...stack.summary, config: stack.config, tags: {} }),
    [`GET ${STACK}/export`]: ({ stack }) => stack.state,
    [`GET ${STACK}/export/(?<version>\\d+)`]: ({ stack, version }) => stack.history.at(-version).state,
    [`GET ${STACK}/updates`]: ({ stack }) => ({ updates: stack.history.map(({ state, ...update }) => update) }),
    [`POST ${STACK}/import`]: ({ stack, body }) => {
      begin(stack, "import");
      write(stack, body);
      return { updateId: randomUUID() };
    },
    [`POST ${STACK}/encrypt`]: ({ stack, body }) => ({ ciphertext: encrypt(stack, body.plaintext) }),
    [`POST ${STACK}/decrypt`]: ({ stack, body }) => ({ plaintext: decrypt(stack, body.ciphertext) }),
    [`POST ${STACK}/batch-decrypt`]: ({ stack, body }) => ({
      plaintexts: Object.fromEntries((body.ciphertexts ?? []).map((each) => [each, decrypt(stack, each)])),
    }),
    [`POST ${STACK}/decrypt/log-(batch-)?decryption`]: () => {},
    [`POST ${STACK}/(?<kind>update|preview|refresh)`]: ({ kind, body }) => {
      const updateID = randomUUID();
      updates.set(updateID, body.options.dryRun ? "preview" : kind);
      return { updateID, requiredPolicies: api.requiredPolicies };
    },
    [`POST ${UPDATE}`]: ({ stack, update }) => {
      begin(stack, updates.get(update));
      if (updates.get(update) !== "preview") {
        stack.running = update;
        stack.history[0].result = "in-progress";
      }
      return { version: api.operations.length, token: "lease" };
    },
    [`GET ${UPDATE}`]: () => ({ status: "succeeded", events: [] }),
    [`PATCH ${UPDATE}/checkpoint`]: ({ stack, body: { version, deployment } }) => {
      write(stack, { version, deployment });
    },
    [`POST ${UPDATE}/renew_lease`]: () => ({ token: "lease" }),
    [`POST ${UPDATE}/events/batch`]: () => {},
    [`POST ${UPDATE}/complete`]: ({ stack, update }) => {
      if (stack.running !== update) return;
      stack.running = undefined;
      stack.history[0].result = "succeeded";
    },
    [`POST ${ESC}/yaml/open`]: ({ org, body }) => open(org, body),
    [`POST ${ESC}/(?<name>.+)/open`]: ({ org, name }) => open(org, environment(org, name), name),
    [`GET ${ESC}/.+/open/(?<session>[^/]+)`]: ({ session }) => opened.get(session),
    [`POST ${ESC}/yaml/check`]: ({ org, body }) => ({
      ...opened.get(open(org, body).id),
      exprs: expressionsOf(body.values ?? {}),
    }),
    [`GET ${ESC}/(?<name>[^/]+/[^/]+)`]: ({ org, name }) => stringify(environment(org, name)),
    [`PATCH ${ESC}/(?<name>[^/]+/[^/]+)`]: ({ org, name, body }) => {
      api.environments.set(`${org}/${name}`, body);
    },
  };

  async function answer(request) {
    const { pathname, searchParams: query } = new URL(request.url, "http://127.0.0.1");
    api.requests.push(`${request.method} ${pathname}`);
    const bytes = await buffer(request);
    const text = String(request.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
    if (![`token ${CLOUD_TOKEN}`, "update-token lease"].includes(request.headers.authorization))
      throw refusal(401, "Unauthorized");
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(`${request.method} ${pathname}`);
      if (!match) continue;
      const { id, ...parts } = match.groups ?? {};
      if (id && !stacks.has(id)) throw refusal(404, `Not Found: Stack '${id}' not found`);
      const body = pathname.includes("/environments/") ? parse(text) : JSON.parse(text || "{}");
      return handle({ ...parts, stack: stacks.get(id), body, query }) ?? {};
    }
    api.unknown.push(`${request.method} ${pathname}`);
    throw refusal(404, "Not Found");
  }

  const server = await listen((request, response) =>
    answer(request).then(
      (body) => {
        response.setHeader("Pulumi-ESC-Revision", 1);
        return typeof body === "string" ? response.end(body) : sendJson(response, 200, body);
      },
      (error) => {
        const { code, message } = error;
        const diagnostics = error instanceof EscDiagnostic ? [{ summary: message }] : undefined;
        const status = Number.isInteger(code) ? code : 400;
        sendJson(response, status, { code: status, message, diagnostics });
      },
    ),
  );
  return Object.assign(api, server);
}
