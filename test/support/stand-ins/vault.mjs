// A stand-in for Vault's transit engine, which wraps a stack's key. With a passphrase, each Pulumi command derives that
// key anew, which is a quarter of all that a small upgrade costs.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { listen, sendJson } from "./loopback.mjs";

export async function startVault() {
  const plaintexts = new Map();
  const server = await listen(async (request, response) => {
    // A client may be killed in the middle of its request.
    const { plaintext, ciphertext } = await json(request).catch(() => ({}));
    if (plaintext) {
      const handle = `vault:v1:${randomUUID()}`;
      plaintexts.set(handle, plaintext);
      sendJson(response, 200, { data: { ciphertext: handle } });
    } else if (plaintexts.has(ciphertext)) sendJson(response, 200, { data: { plaintext: plaintexts.get(ciphertext) } });
    else sendJson(response, 400, { errors: ["invalid ciphertext"] });
  });
  return {
    close: server.close,
    secretsProvider: "hashivault://stacks",
    env: { VAULT_SERVER_URL: server.url, VAULT_SERVER_TOKEN: "stand-in" },
  };
}
