import { expect, onTestFinished, test } from "vitest";
import { post } from "../../src/fleet/execution/webhook.js";
import { listen } from "../support/stand-ins/loopback.mjs";

async function answering(...statuses: number[]) {
  const bodies: string[] = [];
  const server = await listen(async (request, response) => {
    bodies.push(Buffer.concat(await request.toArray()).toString());
    response.writeHead(statuses.shift()).end();
  });
  onTestFinished(server.close);
  return { url: new URL(`${server.url}/the-token`), bodies };
}

test("a server's error is tried again", async () => {
  const { url, bodies } = await answering(503, 200);

  await post(url, { text: "hello" });

  expect(bodies).toEqual(['{"text":"hello"}', '{"text":"hello"}']);
});

test("a refusal is final, and does not quote the URL", async () => {
  const { url, bodies } = await answering(404);

  await expect(post(url, {})).rejects.toThrow(/^The webhook answered with status 404\.$/);
  expect(bodies).toHaveLength(1);
});
