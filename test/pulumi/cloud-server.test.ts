import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { UnservedRequest, withCloudServer } from "../../src/pulumi/scratch/cloud-server.js";

const OWN = "/api/stacks/corp/web/dev";
const STATE = '{"version":3,"deployment":{}}';
const otherStack = async (name) => (name === "corp/net/prod" ? '{"other":true}' : undefined);

function serving(work, more = {}) {
  const served = { fullName: "corp/web/dev", state: STATE, operation: "preview", otherStack, ...more };
  return withCloudServer(served, (url, token) => {
    const ask = (method, path, { body, authorization = `token ${token}` } = {}) =>
      fetch(url + path, { method, body, headers: { authorization } });
    return work(ask, url);
  });
}

test("it serves the rehearsed stack and those that the user can read, on loopback and only until the work ends", async () => {
  const { result: url } = await serving(async (ask, url) => {
    expect(await (await ask("GET", `${OWN}/export`)).text()).toBe(STATE);
    expect(await (await ask("GET", "/api/stacks/corp/net/prod/export")).json()).toEqual({ other: true });
    expect((await ask("GET", "/api/stacks/corp/net/closed")).status).toBe(404);
    return url;
  });

  expect(new URL(url).hostname).toBe("127.0.0.1");
  await expect(fetch(url)).rejects.toThrow();
});

test.each(["", "token wrong", "update-token wrong"])(
  "the authorization %j gets nothing, and spoils no verdict",
  async (authorization) => {
    const { result } = await serving((ask) =>
      Promise.all(
        [`${OWN}/export`, "/api/new"].map(async (path) => (await ask("GET", path, { authorization })).status),
      ),
    );
    expect(result).toEqual([401, 401]);
  },
);

test.each([
  ["POST", `${OWN}/import`],
  ["POST", `${OWN}/update`],
  ["POST", `${OWN}/refresh`],
  ["POST", `${OWN}/destroy`],
  ["DELETE", OWN],
  ["PATCH", `${OWN}/update/rehearsal/checkpoint`],
  ["POST", "/api/stacks/corp/net/prod/preview"],
  ["GET", "/api/something/new"],
])("in a preview, %s %s is refused and named, even if the command goes on", async (method, path) => {
  let status: number | undefined;
  const outcome = await serving(async (ask) => {
    ({ status } = await ask(method, `${path}?secret=1`));
  }).catch((error) => error);

  expect([status, outcome]).toEqual([403, expect.any(UnservedRequest)]);
  expect(outcome.message).toContain(`${method} ${path},`);
});

test("a refresh leaves its checkpoint in memory", async () => {
  const checkpoint = { version: 3, deployment: { resources: [] } };
  const body = gzipSync(JSON.stringify({ isInvalid: false, ...checkpoint }));
  const { state } = await serving((ask) => ask("PATCH", `${OWN}/update/rehearsal/checkpoint`, { body }), {
    operation: "refresh",
  });
  expect(JSON.parse(state)).toEqual(checkpoint);
});

test("a stack that could not be read fails the work, whatever the program made of that", async () => {
  const failing = { otherStack: () => Promise.reject(new Error("The network is down.")) };
  await expect(serving((ask) => ask("GET", "/api/stacks/corp/net/prod"), failing)).rejects.toThrow("network is down");
});
