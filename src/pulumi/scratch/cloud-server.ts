// A file backend knows one organization, so it cannot be `corp/web/dev` to a program. This is Pulumi Cloud for one command.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { messageOf } from "../../core/errors.js";
import { objectOr, parseJson, without } from "../../core/json.js";
import { sha256 } from "../../core/text.js";
import type { Environment } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";

/** States are exports, with their secrets encrypted under a key that the CLI has. */
export interface Served {
  fullName: string;
  state: string;
  /** The one operation that may be started. Only a refresh may write, and only to the state in memory. */
  operation: "preview" | "refresh";
  /** `undefined` if the user's own login finds no such stack. */
  otherStack(fullName: string): Promise<string | undefined>;
}

/** The CLI or a program has asked for something that only the real service can answer, so nothing that it did counts. */
export class UnservedRequest extends Error {
  constructor(routes: readonly string[]) {
    super(`Pulumi asked for ${routes.join(" and ")}, which the rehearsal cannot answer in place of Pulumi Cloud.`);
  }
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const NAME = "\\w[\\w.-]*";
const ANY_STACK = `/api/stacks/(${NAME}/[\\w.-]+/[\\w.-]+)`;

type Handler = (stack: string, request: IncomingMessage) => Promise<object | string> | object;

/** Serves on loopback for as long as `work` takes. The result has the state as a refresh has left it. */
export async function withCloudServer<T>(
  served: Served,
  work: (url: string, token: string) => Promise<T>,
): Promise<{ result: T; state: string }> {
  const token = randomBytes(32).toString("base64url");
  const current = { ...served };
  const routes = Object.entries(routesFor(current, token));
  const unserved = new Set<string>();
  const failures: unknown[] = [];

  const answer = async (request: IncomingMessage): Promise<object | string> => {
    if (!holdsToken(request, token)) throw new Refusal(401, "Unauthorized");
    const asked = `${request.method} ${request.url?.replace(/\?.*/s, "")}`;
    for (const [route, handle] of routes) {
      const match = new RegExp(`^${route}$`).exec(asked);
      if (match) return handle(match[1] ?? served.fullName, request);
    }
    unserved.add(asked);
    throw new Refusal(403, `A rehearsal does not serve ${asked}`);
  };
  const server = createServer(async (request, response) => {
    const body = await answer(request).catch((error) => {
      if (!(error instanceof Refusal)) failures.push(error);
      // The CLI would try a 5xx again.
      response.statusCode = error instanceof Refusal ? error.status : 400;
      return { code: response.statusCode, message: messageOf(error) };
    });
    response.setHeader("Content-Type", "application/json").end(typeof body === "string" ? body : JSON.stringify(body));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const result = await work(url, token).finally(() => {
    server.close().closeAllConnections();
    // Either is the cause of whatever else went wrong.
    if (failures.length > 0) throw failures[0];
    if (unserved.size > 0) throw new UnservedRequest([...unserved]);
  });
  return { result, state: current.state };
}

/** The variables that log the CLI in to the server, without a trace in the user's own credentials file. */
export async function scratchLogin(scratch: Scratch, token: string): Promise<Environment> {
  const credentials = await scratch.newFolder("login");
  return { PULUMI_ACCESS_TOKEN: token, PULUMI_CREDENTIALS_PATH: credentials, PULUMI_CREDENTIAL_HELPER: "none" };
}

/** Offering no capability keeps the CLI on its simplest protocol. */
function routesFor(served: Served, token: string): Record<string, Handler> {
  const own = `/api/stacks/${served.fullName.replace(/[^\w/-]/g, "\\$&")}`;
  const update = `${own}/update/rehearsal`;
  const stateOf = async (name: string): Promise<string> => {
    const state = name === served.fullName ? served.state : await served.otherStack(name);
    if (state === undefined) throw new Refusal(404, `Not Found: Stack '${name}' not found`);
    return state;
  };
  const [organization] = served.fullName.split("/");
  return {
    "GET /api/user": () => ({ githubLogin: "upgrade-stack" }),
    "GET /api/user/organizations/default": () => ({ gitHubLogin: organization }),
    "GET /api/capabilities": () => ({ capabilities: [] }),
    [`GET ${ANY_STACK}`]: async (name) => {
      await stateOf(name);
      const [orgName, projectName, stackName] = name.split("/");
      return { orgName, projectName, stackName };
    },
    [`GET ${ANY_STACK}/export`]: stateOf,
    [`POST ${own}/${served.operation}`]: () => ({ updateID: "rehearsal" }),
    [`POST ${update}(?:/renew_lease)?`]: () => ({ version: 1, token }),
    [`POST ${update}/(?:events/batch|complete)`]: () => ({}),
    ...(served.operation === "refresh" && {
      [`PATCH ${update}/checkpoint`]: async (_, request) => {
        const checkpoint = objectOr(parseJson(String(gunzipSync(await buffer(request)))));
        served.state = JSON.stringify(without(checkpoint, "isInvalid"));
        return {};
      },
    }),
  };
}

function holdsToken({ headers }: IncomingMessage, token: string): boolean {
  const given = headers.authorization?.replace(/^(update-)?token /, "") ?? "";
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
}
