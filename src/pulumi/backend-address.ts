import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";

/** These say which store is meant. The other parameters say how to reach it, and some are credentials. */
const NAMING_PARAMETERS = ["endpoint", "storage_account", "domain", "prefix", "table"];

/** A backend's URL as it may be stored and shown: with all that tells it from another, and no credentials. */
export function addressOf(url: string, env: Readonly<NodeJS.ProcessEnv>): string {
  const folder = pathIn(url);
  if (folder !== undefined) return `file://${folder}`;
  if (!URL.canParse(url)) return url.replace(/\/\/.*@/, "//").replace(/\?.*/, "");
  const { protocol, host, pathname, searchParams } = new URL(url);
  // Pulumi Cloud gives the console's page of the user, and takes the address of its API.
  if (/^https?:$/.test(protocol)) return `${protocol}//${host.replace(/^app\./, "api.")}`;
  if (protocol === "azblob:" && env.AZURE_STORAGE_ACCOUNT && !searchParams.has("storage_account"))
    searchParams.set("storage_account", env.AZURE_STORAGE_ACCOUNT);
  const naming = NAMING_PARAMETERS.flatMap((name) => searchParams.getAll(name).map((value) => `${name}=${value}`));
  return `${protocol}//${host}${pathname.replace(/\/+$/, "")}${naming.length > 0 ? `?${naming.join("&")}` : ""}`;
}

/** The folder of a local backend. A relative one starts at the project's folder, and so moves with it. */
export function folderOfBackend(url: string, projectFolder: string): string | undefined {
  const path = pathIn(url);
  return path === undefined ? undefined : resolve(projectFolder, path.replace(/^~/, homedir));
}

export async function isSameBackend(one: string, other: string, projectFolder: string): Promise<boolean> {
  const [first, second] = await Promise.all(
    [one, other].map((address) => {
      const folder = folderOfBackend(address, projectFolder);
      return folder ? realpath(folder).catch(() => folder) : address;
    }),
  );
  return first === second;
}

function pathIn(url: string): string | undefined {
  return /^file:\/\/([^?]*)/.exec(url)?.[1];
}
