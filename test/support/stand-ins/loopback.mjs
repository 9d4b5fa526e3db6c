import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Serves HTTP on loopback. The server is also a proxy that refuses every tunnel,
 * so that a process with `HTTPS_PROXY` set to it reaches nothing else.
 */
export async function listen(handler) {
  const server = createServer(handler);
  server.on("connect", (_request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export function sendJson(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
