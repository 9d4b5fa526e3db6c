// A stand-in for a registry of Terraform providers, which speaks the provider registry protocol over TLS on loopback.
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { run } from "../run.mjs";
import { sendJson } from "./loopback.mjs";

const HOSTS = ["registry.terraform.io", "registry.opentofu.org"];
/** Not the path of the public registries, so that a client has to read the discovery document. */
const API = "/api/providers/";

/**
 * `releases` has the versions by `NAMESPACE/TYPE`. The settings that this writes to `curlHome` send every request of curl
 * here, whatever its host. Set `answer` on the result to a handler that takes the place of the protocol.
 */
export async function startProviderRegistry(curlHome, releases) {
  mkdirSync(curlHome, { recursive: true });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(curlHome, name));
  const names = `subjectAltName=${HOSTS.map((host) => `DNS:${host}`).join(",")}`;
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in".split(" ");
  await run("openssl", [...request, "-addext", names, "-keyout", key, "-out", cert]);

  const registry = { releases, requests: [], answer: undefined };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, response) => {
    const { url, headers } = incoming;
    registry.requests.push(`${headers.host}${url}`);
    if (registry.answer) return registry.answer(incoming, response);
    if (url === "/.well-known/terraform.json") return sendJson(response, 200, { "providers.v1": API });
    const provider = Object.keys(releases).find((name) => url === `${API}${name}/versions`);
    if (!provider) return sendJson(response, 404, { errors: ["provider not found"] });
    const versions = releases[provider].map((version) => ({ version, protocols: ["5.0"], platforms: [] }));
    return sendJson(response, 200, { versions });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const settings = [`connect-to = "::127.0.0.1:${server.address().port}"`, 'noproxy = "*"', `cacert = "${cert}"`];
  writeFileSync(join(curlHome, ".curlrc"), `${settings.join("\n")}\n`);
  return Object.assign(registry, { close: () => server.close().closeAllConnections() });
}
