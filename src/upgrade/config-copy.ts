import { extname, join } from "node:path";
import type { Session } from "../actions/open-project.js";
import { writePrivate } from "../system/files.js";

/** The CLI writes to the config file that it is given, so it is only ever given a copy. */
export async function copyOfConfig(session: Session, configFile: string, text: string | undefined): Promise<string> {
  const copy = join(await session.scratch.newFolder("config"), `Pulumi.stack${extname(configFile)}`);
  await writePrivate(copy, text ?? "{}\n");
  return copy;
}
