import { z } from "zod";
import { fleetSchema } from "../dist/fleet/config/fleet-file.js";

/** The fleet file as a JSON Schema, in the draft that YAML editors know best. */
export function renderFleetSchema() {
  const schema = z.toJSONSchema(fleetSchema, { io: "input", target: "draft-7" });
  return `${JSON.stringify({ title: "upgrade-stack fleet", ...schema }, null, 2)}\n`;
}
