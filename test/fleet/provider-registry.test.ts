import { afterEach, beforeEach, expect, test } from "vitest";
import { registryReleases } from "../../src/catalogue/provider-registry.js";
import { Releases } from "../../src/catalogue/releases.js";
import { rulesFor } from "../../src/core/rules/rules.js";
import { Redactor } from "../../src/core/state/redactor.js";
import { Processes } from "../../src/system/processes.js";
import { folderWith } from "../support/program.js";
import { sendJson } from "../support/stand-ins/loopback.mjs";
import { startProviderRegistry } from "../support/stand-ins/provider-registry.mjs";

const HOST = "registry.opentofu.org";
let registry, processes;

beforeEach(async () => {
  const curlHome = folderWith({});
  registry = await startProviderRegistry(curlHome, { "hashicorp/vault": ["5.9.0", "6.0.0-beta1", "nonsense"] });
  processes = new Processes({ env: { CURL_HOME: curlHome }, timeoutMs: 60_000, redactor: new Redactor(), emit() {} });
});
afterEach(() => registry.close());

async function releasesOf(address: string) {
  const plugin = { name: "vault", bridge: { version: "0.14.0", address } };
  const releases = new Releases({ installed: async () => ["3.0.1"], bridged: (at) => registryReleases(processes, at) });
  return { versions: await releases.of(plugin, rulesFor([], plugin)), notices: releases.notices };
}

test("a bridged provider's releases come from its own registry, at the path that the host announces", async () => {
  expect(await releasesOf(`${HOST}/hashicorp/vault`)).toEqual({
    versions: ["3.0.1", "5.9.0", "6.0.0-beta1"],
    notices: [],
  });
  expect(registry.requests).toEqual([
    `${HOST}/.well-known/terraform.json`,
    `${HOST}/api/providers/hashicorp/vault/versions`,
  ]);
});

test("a relative path counts from where a redirect has led", async () => {
  registry.answer = ({ url }, response) => {
    if (url === "/.well-known/terraform.json") return response.writeHead(302, { location: "/moved/services" }).end();
    if (url === "/moved/services") return sendJson(response, 200, { "providers.v1": "v1" });
    return sendJson(response, url === "/moved/v1/a/b/versions" ? 200 : 404, { versions: [{ version: "4.0.0" }] });
  };

  expect((await releasesOf(`${HOST}/a/b`)).versions).toEqual(["3.0.1", "4.0.0"]);
});

test.each([
  [`${HOST}/hashicorp/unknown`, undefined, "404"],
  [`${HOST}/a/b`, (_, response) => response.end("<html>"), "did not answer as a provider registry does"],
  [`${HOST}/a/b`, (_, response) => sendJson(response, 200, { "modules.v1": "/" }), "did not answer as"],
  [`${HOST}/a/b`, (_, response) => sendJson(response, 200, { "providers.v1": "http://127.0.0.1:1/" }), "http"],
  ["./bin/terraform-provider-vault", undefined, "not the address"],
])("if %s gives no list, a notice says that only the local cache was counted (%#)", async (address, answer, cause) => {
  registry.answer = answer;

  const { versions, notices } = await releasesOf(address);

  expect(versions).toEqual(["3.0.1"]);
  expect(notices).toMatchObject([{ message: expect.stringMatching(`only plans and installed plugins.*${cause}`) }]);
});
