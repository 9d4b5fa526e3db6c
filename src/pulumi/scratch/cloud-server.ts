// A local server that imitates Pulumi Cloud for the length of one command. A program can ask for its stack's full name,
// such as `corp/web/dev`, and a file backend cannot give that, because it has only one fixed organization.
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

/**
 * The stack that the server offers. Each state is an export, with its secrets encrypted under a key that the CLI has.
 */
export interface Served {
  fullName: string;
  state: string;
  /** The one operation that may be started. Only a refresh may write, and only to the state in memory. */
  operation: "preview" | "refresh";
  /** The state of a referenced stack, or `undefined` if the user's own login finds no such stack. */
  otherStack(fullName: string): Promise<string | undefined>;
}

/** The CLI or a program made a request that only the real service can answer, so the command's result is void. */
export class UnservedRequest extends Error {
  constructor(routes: readonly string[]) {
    super(`Pulumi asked for ${routes.join(" and ")}, which the rehearsal cannot answer in place of Pulumi Cloud.`);
  }
}

class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const NAME = "\\w[\\w.-]*";
const ANY_STACK = `/api/stacks/(${NAME}/[\\w.-]+/[\\w.-]+)`;

type RouteHandler = (stack: string, request: IncomingMessage) => Promise<object | string> | object;

/** Listens on loopback for as long as `work` takes. The returned `state` includes any changes that a refresh made. */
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
    if (!holdsToken(request, token)) throw new HttpRefusal(401, "Unauthorized");
    const requested = `${request.method} ${request.url?.replace(/\?.*/s, "")}`;
    for (const [route, handle] of routes) {
      const match = new RegExp(`^${route}$`).exec(requested);
      if (match) return handle(match[1] ?? served.fullName, request);
    }
    unserved.add(requested);
    throw new HttpRefusal(403, `A rehearsal does not serve ${requested}`);
  };
  const server = createServer(async (request, response) => {
    const body = await answer(request).catch((error) => {
      if (!(error instanceof HttpRefusal)) failures.push(error);
      // The server's own failure is answered with 400, because the CLI would retry after a 5xx.
      response.statusCode = error instanceof HttpRefusal ? error.status : 400;
      return { code: response.statusCode, message: messageOf(error) };
    });
    response.setHeader("Content-Type", "application/json");
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const result = await work(url, token).finally(() => {
    server.close().closeAllConnections();
    // These errors replace any that `work` threw, because they are its cause.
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

/**
 * The handlers, by a pattern for the method and path. With no capabilities offered, the CLI uses its simplest protocol.
 */
function routesFor(served: Served, token: string): Record<string, RouteHandler> {
  const stackPath = `/api/stacks/${served.fullName.replace(/[^\w/-]/g, "\\$&")}`;
  const updatePath = `${stackPath}/update/rehearsal`;
  const stateOf = async (name: string): Promise<string> => {
    const state = name === served.fullName ? served.state : await served.otherStack(name);
    if (state === undefined) throw new HttpRefusal(404, `Not Found: Stack '${name}' not found`);
    return state;
  };
  const [organization] = served.fullName.split("/");
  const routes: Record<string, RouteHandler> = {
    "GET /api/user": () => ({ githubLogin: "upgrade-stack" }),
    "GET /api/user/organizations/default": () => ({ gitHubLogin: organization }),
    "GET /api/capabilities": () => ({ capabilities: [] }),
    [`GET ${ANY_STACK}`]: async (name) => {
      await stateOf(name);
      const [orgName, projectName, stackName] = name.split("/");
      return { orgName, projectName, stackName };
    },
    [`GET ${ANY_STACK}/export`]: stateOf,
    [`POST ${stackPath}/${served.operation}`]: () => ({ updateID: "rehearsal" }),
    [`POST ${updatePath}(?:/renew_lease)?`]: () => ({ version: 1, token }),
    [`POST ${updatePath}/(?:events/batch|complete)`]: () => ({}),
  };
  if (served.operation === "refresh") {
    routes[`PATCH ${updatePath}/checkpoint`] = async (_, request) => {
      const body = gunzipSync(await buffer(request)).toString();
      const checkpoint = objectOr(parseJson(body));
      served.state = JSON.stringify(without(checkpoint, "isInvalid"));
      return {};
    };
  }
  return routes;
}

function holdsToken({ headers }: IncomingMessage, token: string): boolean {
  const given = headers.authorization?.replace(/^(update-)?token /, "") ?? "";
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
}
