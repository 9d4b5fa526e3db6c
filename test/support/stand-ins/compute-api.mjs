// A stand-in for the Compute Engine API: enough for the real Google provider to manage simple resources.
import { text } from "node:stream/consumers";
import { listen, sendJson } from "./loopback.mjs";

const link = (path) => `https://www.googleapis.com${path}`;

export async function startComputeApi() {
  /** By path. A test may edit these to make drift. */
  const resources = new Map();
  const requests = [];

  const operation = (path) => ({
    name: "operation",
    status: "DONE",
    targetLink: link(path),
    targetId: resources.get(path)?.id,
  });

  function get(path) {
    const [collection, name] = path.split("/").slice(-2);
    if (collection === "operations") return operation(path);
    if (collection === "images") return { name, selfLink: link(path) };
    // The provider reads some resources by number instead of by name.
    return resources.get(path) ?? [...resources.values()].find(({ id }) => id === name);
  }

  function insert(collection, body) {
    const path = `${collection}/${body.name}`;
    const [region] = path.match(/.*\/regions\/[^/]+/) ?? [];
    resources.set(path, {
      ...body,
      id: String(100_000 + requests.length),
      selfLink: link(path),
      region: region && link(region),
      creationTimestamp: "2024-01-01T00:00:00Z",
      labelFingerprint: "c3RhbmQtaW4=",
    });
    return operation(path);
  }

  function answer(method, path, body) {
    if (method === "GET") return get(path);
    if (method === "DELETE") return resources.delete(path) ? operation(path) : undefined;
    const target = path.replace(/\/setLabels$/, "");
    if (!resources.has(target)) return method === "POST" && target === path ? insert(path, body) : undefined;
    Object.assign(resources.get(target), body);
    return operation(target);
  }

  const server = await listen(async (request, response) => {
    const { method } = request;
    const path = new URL(request.url, server.url).pathname;
    requests.push({ method, path });
    const found = answer(method, path, JSON.parse((await text(request)) || "{}"));
    sendJson(response, found ? 200 : 404, found ?? { error: { code: 404, message: `${path} was not found` } });
  });

  return {
    ...server,
    endpoint: `${server.url}/compute/v1/`,
    resources,
    requests,
    writes: () => requests.filter(({ method }) => method !== "GET"),
  };
}
