import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";

/** The URL parameters that identify a store. The others say how to reach it, and some of those are credentials. */
const NAMING_PARAMETERS = ["endpoint", "storage_account", "domain", "prefix", "table"];

/** A backend's URL in a form that is safe to store and show: it identifies the backend, and has no credentials. */
export function addressOf(url: string, env: Readonly<NodeJS.ProcessEnv>): string {
  const folder = pathIn(url);
  if (folder !== undefined) return `file://${folder}`;
  if (!URL.canParse(url)) return url.replace(/\/\/.*@/, "//").replace(/\?.*/, "");
  const { protocol, host, pathname, searchParams } = new URL(url);
  // For Pulumi Cloud, `whoami` prints the user's page in the console, but a login takes the address of the API.
  if (/^https?:$/.test(protocol)) return `${protocol}//${host.replace(/^app\./, "api.")}`;
  if (protocol === "azblob:" && env.AZURE_STORAGE_ACCOUNT && !searchParams.has("storage_account")) {
    searchParams.set("storage_account", env.AZURE_STORAGE_ACCOUNT);
  }
  const location = `${protocol}//${host}${pathname.replace(/\/+$/, "")}`;
  const parameters = NAMING_PARAMETERS.flatMap((name) => searchParams.getAll(name).map((value) => `${name}=${value}`));
  return parameters.length > 0 ? `${location}?${parameters.join("&")}` : location;
}

/** The folder of a local backend. A relative one starts at the project's folder, and so moves with it. */
export function folderOfBackend(url: string, projectFolder: string): string | undefined {
  const path = pathIn(url);
  return path === undefined ? undefined : resolve(projectFolder, path.replace(/^~/, homedir));
}

export async function isSameBackend(one: string, other: string, projectFolder: string): Promise<boolean> {
  return (await canonicalAddress(one, projectFolder)) === (await canonicalAddress(other, projectFolder));
}

async function canonicalAddress(address: string, projectFolder: string): Promise<string> {
  const folder = folderOfBackend(address, projectFolder);
  if (!folder) return address;
  return realpath(folder).catch(() => folder);
}

function pathIn(url: string): string | undefined {
  return /^file:\/\/([^?]*)/.exec(url)?.[1];
}
