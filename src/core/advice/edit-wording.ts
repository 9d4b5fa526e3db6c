import type { Json } from "../json.js";
import type { Spelling } from "../rewrite/messages.js";
import { spelled } from "../rewrite/spelling.js";
import { formatPath, type Path } from "../state/property-path.js";
import { fieldAt, resolve } from "../state/schema.js";
import { type Resource, STACK_TYPE } from "../state/state.js";
import { parseUrn } from "../state/urn.js";
import type { ChangedResource } from "./changed-value.js";
import type { Circumstances } from "./circumstances.js";
import { type Syntax, syntaxOf } from "./syntax.js";

/** Matches the source position of a resource that an installed package has made. */
const IN_A_PACKAGE = /\/(node_modules|site-packages|pkg\/mod)\//;

/** Words the edits to one resource in the program's own language, as clauses such as ``write `replicas: 2` within spec``. */
export class EditWording {
  readonly spelling: Spelling;
  readonly #syntax: Syntax;
  /** The component that makes the resource, if the user cannot edit the place where it does. */
  readonly #component: Resource | undefined;

  constructor(
    private readonly resource: ChangedResource,
    { language, deployed }: Pick<Circumstances, "language" | "deployed">,
  ) {
    this.spelling = { property: (name) => spelled(name, language) };
    this.#syntax = syntaxOf(language);
    this.#component = packagedComponentOf(resource.deployed, deployed);
  }

  /** `undefined` for a value that the language cannot write without the name of a type. */
  write(path: Path, value: Json): string | undefined {
    const literal = this.#syntax.literal(value);
    if (literal === undefined) return undefined;
    const assignment = this.#assignment(path, literal);
    if (!this.#component) return `write ${assignment}`;
    const [name, ...deeper] = path;
    const isTopLevel = deeper.length === 0;
    const transform = isTopLevel ? this.#syntax.transformInput?.(this.#quotedName, String(name), literal) : undefined;
    return this.#throughComponent(transform, `writes ${assignment}`);
  }

  ignore(path: string): string {
    const quoted = JSON.stringify(path);
    const option = `the option \`${this.#syntax.ignoreChanges(quoted)}\``;
    if (!this.#component) return `add ${option}`;
    const transform = this.#syntax.transformIgnoreChanges?.(this.#quotedName, quoted);
    return this.#throughComponent(transform, `adds ${option}`);
  }

  get #quotedName(): string {
    return JSON.stringify(parseUrn(this.resource.deployed.urn).name);
  }

  /** `transform` is the code to write, if the language has a short form. Otherwise its `effect` is described. */
  #throughComponent(transform: string | undefined, effect: string): string {
    const component = `the component ${parseUrn(this.#component?.urn ?? "").name}, which makes this resource,`;
    return transform ? `give ${component} the option \`${transform}\`` : `give ${component} a transform that ${effect}`;
  }

  #assignment(path: Path, literal: string): string {
    const last = path.at(-1);
    const parent = path.slice(0, -1);
    const within = formatPath(parent.map((each) => (typeof each === "string" ? this.spelling.property(each) : each)));
    if (typeof last === "number") return `\`${literal}\` as item ${last + 1} of ${within}`;
    const written = this.#isMapKey(path)
      ? `${JSON.stringify(last)}: ${literal}`
      : this.#syntax.property(this.spelling.property(String(last)), literal);
    return within ? `\`${written}\` within ${within}` : `\`${written}\``;
  }

  #isMapKey(path: Path): boolean {
    const { schemas, type } = this.resource;
    const parent = schemas && fieldAt(schemas.target, type, "inputs", path.slice(0, -1));
    if (schemas && parent && resolve(schemas.target, parent).kind === "map") return true;
    return !/^\w+$/.test(String(path.at(-1)));
  }
}

/** The outermost component around a resource, unless the program's own source makes that resource. */
function packagedComponentOf(resource: Resource, all: ReadonlyMap<string, Resource>): Resource | undefined {
  const { sourcePosition } = resource;
  if (sourcePosition && !IN_A_PACKAGE.test(sourcePosition)) return undefined;
  let outermost: Resource | undefined;
  for (let parent = all.get(resource.parent ?? ""); parent; parent = all.get(parent.parent ?? "")) {
    if (!parent.custom && parent.type !== STACK_TYPE) outermost = parent;
  }
  return outermost;
}
