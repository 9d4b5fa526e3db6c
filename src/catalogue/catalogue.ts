import { cached } from "../core/collections.js";
import { narrowToConditions } from "../core/patch/conditions.js";
import type { Notice } from "../core/report.js";
import type { Plan } from "../core/rules/plan.js";
import { idleRules, unexplainedAllowances } from "../core/rules/plan-notices.js";
import { narrowToTypes, type Rules, rulesFor } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { resourcesOf, type State, typesIn } from "../core/state/state.js";
import { type NamedPlans, namedPlanFiles, ownPlanFiles, readPlans, shippedPlansFor } from "./plan-files.js";

/** The plans that apply to one project: those that ship with the tool, its own, and those that the user named. */
export class Catalogue {
  readonly #shipped = new Map<string, Promise<Plan[]>>();

  private constructor(
    readonly ownPlans: readonly Plan[],
    private readonly namedPlans: readonly Plan[],
  ) {}

  /** Reads the user's plans at once, so that a bad one is found before any work. Shipped plans are read on demand. */
  static async open(projectFolder: string, named: NamedPlans): Promise<Catalogue> {
    const ownPlans = await readAll(await ownPlanFiles(projectFolder));
    const namedPlans = await readAll(await namedPlanFiles(named));
    return new Catalogue(ownPlans, namedPlans);
  }

  /** Warns of rules in the user's plans that match nothing in these states, and of allowances that give no reason. */
  noticesFor(states: readonly State[]): Notice[] {
    return [...idleRules(this.ownPlans, states), ...unexplainedAllowances([...this.ownPlans, ...this.namedPlans])];
  }

  /** The rules for a provider, without the ones that apply to no resource in these states. */
  async rulesFor(plugin: Plugin, states: readonly State[]): Promise<Rules> {
    const rules = await this.allRulesFor(plugin);
    const rulesForTypes = narrowToTypes(rules, states.flatMap(typesIn));
    return narrowToConditions(rulesForTypes, states.flatMap(resourcesOf));
  }

  async allRulesFor(plugin: Plugin): Promise<Rules> {
    const shipped = await cached(this.#shipped, plugin.name, () => shippedPlansFor(plugin.name));
    return rulesFor([...shipped, ...this.ownPlans, ...this.namedPlans], plugin);
  }
}

async function readAll(files: readonly string[]): Promise<Plan[]> {
  const plansByFile = await Promise.all(files.map(readPlans));
  return plansByFile.flat();
}
