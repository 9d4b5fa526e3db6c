import { join } from "node:path";
import { isScalar, parseDocument, type Scalar } from "yaml";
import { readSource } from "../../../system/files.js";
import { splice } from "../../text-edit.js";
import type { Checkout } from "../interface.js";
import { declaredPackages, MANIFEST, withRanges } from "./manifest.js";
import { PNPM_WORKSPACE } from "./workspace.js";

/** Where a package's range is written. */
export interface RangeDeclaration {
  name: string;
  range: string;
  /** Holds the package.json that names the package. */
  folder: string;
  /** The file that holds the range: that package.json, or the pnpm catalog that it refers to. */
  file: string;
  /** Returns the text of `file` with another range for this package. */
  withRange(text: string, range: string): string;
}

/** The program's own declarations, and those of the workspace's root that it inherits, by package name. */
export async function declarationsOf(checkout: Checkout): Promise<Map<string, RangeDeclaration>> {
  const catalogFile = join(checkout.workspaceRoot, PNPM_WORKSPACE);
  const catalogText = (await readSource(catalogFile)) ?? "";
  const declarations = new Map<string, RangeDeclaration>();
  for (const folder of new Set([checkout.workspaceRoot, checkout.manifestFolder])) {
    const file = join(folder, MANIFEST);
    const manifestText = (await readSource(file)) ?? "{}";
    for (const [name, range] of declaredPackages(manifestText, file)) {
      const entry = catalogEntry(catalogText, name, range);
      if (entry) {
        const withRange = (text: string, to: string): string => withScalar(text, catalogEntry(text, name, range), to);
        declarations.set(name, { name, folder, range: String(entry.source), file: catalogFile, withRange });
      } else {
        const withRange = (text: string, to: string): string => withRanges(text, file, new Map([[name, to]]));
        declarations.set(name, { name, folder, range, file, withRange });
      }
    }
  }
  return declarations;
}

/** The entry in pnpm-workspace.yaml that a range such as `catalog:` or `catalog:infra` refers to. */
function catalogEntry(text: string, name: string, reference: string): Scalar | undefined {
  if (!reference.startsWith("catalog:")) return undefined;
  const catalog = reference.slice("catalog:".length) || "default";
  const document = parseDocument(text);
  const inUnnamedCatalog = catalog === "default" ? document.getIn(["catalog", name], true) : undefined;
  const node = inUnnamedCatalog ?? document.getIn(["catalogs", catalog, name], true);
  return isScalar(node) ? node : undefined;
}

function withScalar(text: string, node: Scalar | undefined, value: string): string {
  if (!node?.range) return text;
  const [start, end] = node.range;
  const quoteLength = node.type === "PLAIN" ? 0 : 1;
  return splice(text, [{ start: start + quoteLength, end: end - quoteLength, text: value }]);
}
