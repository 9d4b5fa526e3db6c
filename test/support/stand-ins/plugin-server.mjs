// A stand-in for the server that Pulumi downloads a provider's plugins from.
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { listen } from "./loopback.mjs";

/** Serves every version of the provider stand-in. `downloads` lists the versions that were asked for. */
export async function startPluginServer(box) {
  const downloads = [];
  const server = await listen(async (request, response) => {
    const [, name, version] = /pulumi-resource-(\w+)-v([\d.]+)-/.exec(request.url);
    downloads.push(version);
    const cwd = mkdtempSync(join(box.standIns, "plugin-"));
    box.installPlugin(name, version, cwd);
    await run("tar", ["-czf", "plugin.tgz", `pulumi-resource-${name}`], { cwd });
    response.end(readFileSync(join(cwd, "plugin.tgz")));
  });
  box.onClose(server.close);
  return { url: server.url, downloads };
}
