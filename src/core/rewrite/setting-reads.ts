// An input that a resource left out may have fallen back on a setting of its provider. If the target requires that input, the
// program has to read the setting itself, from the very provider that the resource has.

import { own } from "../json.js";
import { alternatives } from "./alternatives.js";
import type { Language, NewText } from "./language.js";
import { isSameName, type Name } from "./sdk.js";
import type { ProgramFile } from "./source-spans.js";
import type { SdkChange } from "./successors.js";
import type { Declaration, ObjectValue, ProviderRoutes, Uses, Value } from "./uses.js";

const PROVIDER: Name = ["Provider"];

/** The options through which a resource can get another provider than the default one. */
const PROVIDER_OPTIONS = ["provider", "providers", "parent", "transforms", "transformations"];

const PASSES_PROVIDER = /\bproviders?["']?\s*[:=,}]|\bProvider\(/;
const REGISTERS_TRANSFORM = /register_?(stack|resource)_?transform/i;

/**
 * This goes by the text alone, since a route too many only leaves an edit to a person. A library's callers may pass
 * providers of their own.
 */
export function providerRoutesIn(files: readonly ProgramFile[], isLibrary: boolean): ProviderRoutes {
  const has = (pattern: RegExp): boolean => files.some(({ text }) => pattern.test(text));
  if (!has(PASSES_PROVIDER)) return isLibrary ? "options" : "none";
  return has(REGISTERS_TRANSFORM) ? "transform" : "options";
}

export class SettingReader {
  /** By the inputs that are written within the declaration, and so share its scope. */
  readonly #declarations = new Map<Value, Declaration>();

  constructor(
    private readonly change: SdkChange,
    private readonly language: Language,
    private readonly uses: Uses,
  ) {
    for (const { value, declaration, derived } of uses.given) {
      if (declaration && !derived) this.#declarations.set(value, declaration);
    }
  }

  /** The code that reads a setting within a resource's inputs. Returns `undefined` unless its provider is certain. */
  read(setting: string, inputs: ObjectValue): NewText | undefined {
    const declaration = this.#declarations.get(inputs);
    // In Python, the keywords that are spread into a call may hold its options.
    const mayHideOptions = inputs.style === "keywords" && inputs.spreads.length > 0;
    const { providerRoutes } = this.uses;
    if (!declaration || mayHideOptions || providerRoutes === "transform") return undefined;

    const { options, file } = declaration;
    if (options?.kind === "object") {
      const provider = options.entries.find(({ name }) => name === "provider")?.value;
      const mayBeOverridden = options.spreads.some(({ start }) => provider && start > provider.start);
      if (provider) return mayBeOverridden ? undefined : this.#readFromProvider(setting, provider);
    }
    const hasDefaultProvider = providerRoutes === "none" || !options || leavesProviderAlone(options);
    const isKept = this.change.target.find(["config", setting]) !== undefined;
    return hasDefaultProvider && isKept ? this.language.readSetting?.(setting, file) : undefined;
  }

  #readFromProvider(setting: string, provider: Value): NewText | undefined {
    const isOutput = own(this.change.target.find(PROVIDER)?.properties, setting) !== undefined;
    if (!isOutput || !isProvider(provider)) return undefined;
    const text = this.language.readOutput(provider, setting);
    return text ? { kind: "newText", text, imports: [] } : undefined;
  }
}

function isProvider(expression: Value): boolean {
  const values = alternatives(expression).map(({ value }) => value);
  const isOne = (value: Value): boolean =>
    value.kind === "unknown" && !value.mayBeAbsent && isSameName(value.sdkType ?? [], PROVIDER);
  return values.length > 0 && values.every(isOne);
}

/** Options in a variable do not count, because other code could add to them. */
function leavesProviderAlone(options: Value): boolean {
  if (options.kind !== "object" || options.spreads.length > 0) return false;
  return !options.entries.some(({ name }) => PROVIDER_OPTIONS.includes(name));
}
