const grpc = require("@grpc/grpc-js");

/** Serves a Pulumi plugin: `handlers` maps a method to a function from its request to its response. */
module.exports = function serve(service, handlers) {
  const methods = Object.entries(handlers).map(([name, handle]) => [
    name,
    // A streaming method has no callback, and streams nothing here.
    async (call, reply = (error) => (error ? call.emit("error", error) : call.end())) => {
      try {
        reply(null, await handle(call.request));
      } catch (error) {
        reply({ code: grpc.status.UNKNOWN, details: error.message });
      }
    },
  ]);
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  server.addService(service, Object.fromEntries(methods));
  server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
    if (error) throw error;
    process.stdout.write(`${port}\n`);
  });

  // Plugins get a process group of their own, so nothing else ends one whose engine was killed.
  const engine = process.ppid;
  setInterval(() => process.ppid !== engine && process.exit(), 250);
};
