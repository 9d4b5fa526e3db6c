import { cached } from "../core/collections.js";
import type { Plan } from "../core/plan/plan.js";
import { type Rules, rulesFor } from "../core/plan/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { type NamedPlans, readPlans, userPlanFiles } from "./plan-files.js";
import { shippedPlansFor } from "./shipped-plans.js";

/** The plans in force for one project. */
export class Catalogue {
  readonly #shipped = new Map<string, Promise<Plan[]>>();

  private constructor(private readonly userPlans: readonly Plan[]) {}

  /** Reads the user's plans now, so that a bad one is found before any work, and shipped ones as they are needed. */
  static async open(projectFolder: string, named: NamedPlans): Promise<Catalogue> {
    const files = await userPlanFiles(projectFolder, named);
    return new Catalogue((await Promise.all(files.map(readPlans))).flat());
  }

  async rulesFor(plugin: Plugin): Promise<Rules> {
    const shipped = await cached(this.#shipped, plugin.name, () => shippedPlansFor(plugin.name));
    return rulesFor([...shipped, ...this.userPlans], plugin);
  }
}
