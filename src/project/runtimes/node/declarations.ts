import { join } from "node:path";
import { isScalar, parseDocument, type Scalar } from "yaml";
import { readSource } from "../../../system/files.js";
import { splice } from "../../text-edit.js";
import type { Checkout } from "../interface.js";
import { declaredPackages, MANIFEST, withRanges } from "./manifest.js";
import { PNPM_WORKSPACE } from "./workspace.js";

/** Where a package's range is written. */
export interface Declaration {
  name: string;
  range: string;
  /** Holds the package.json that names the package. */
  folder: string;
  /** That package.json, or the pnpm catalog that it defers to. */
  file: string;
  withRange(text: string, range: string): string;
}

/** The program's own declarations, and those of the workspace's root that it inherits. */
export async function declarationsOf({ manifestFolder, workspaceRoot }: Checkout): Promise<Map<string, Declaration>> {
  const catalogFile = join(workspaceRoot, PNPM_WORKSPACE);
  const catalogs = (await readSource(catalogFile)) ?? "";
  const found = new Map<string, Declaration>();
  for (const folder of new Set([workspaceRoot, manifestFolder])) {
    const file = join(folder, MANIFEST);
    for (const [name, range] of declaredPackages((await readSource(file)) ?? "{}", file)) {
      const entry = catalogEntry(catalogs, name, range);
      const inManifest = (text: string, to: string): string => withRanges(text, file, new Map([[name, to]]));
      const inCatalog = (text: string, to: string): string => withScalar(text, catalogEntry(text, name, range), to);
      const place = entry
        ? { range: String(entry.source), file: catalogFile, withRange: inCatalog }
        : { range, file, withRange: inManifest };
      found.set(name, { name, folder, ...place });
    }
  }
  return found;
}

function catalogEntry(text: string, name: string, reference: string): Scalar | undefined {
  if (!reference.startsWith("catalog:")) return undefined;
  const catalog = reference.slice("catalog:".length) || "default";
  const document = parseDocument(text);
  const unnamed = catalog === "default" ? document.getIn(["catalog", name], true) : undefined;
  const node = unnamed ?? document.getIn(["catalogs", catalog, name], true);
  return isScalar(node) ? node : undefined;
}

function withScalar(text: string, node: Scalar | undefined, value: string): string {
  if (!node?.range) return text;
  const quote = node.type === "PLAIN" ? 0 : 1;
  return splice(text, [{ start: node.range[0] + quote, end: node.range[1] - quote, text: value }]);
}
