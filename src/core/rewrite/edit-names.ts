import { addTo, groupBy } from "../collections.js";
import { breakBefore, type Edits, joined, leadOf, type Part } from "./edits.js";
import { codeOf, type Language } from "./language.js";
import { aboutLostName, aboutNewName, aboutWaitingName } from "./messages.js";
import { dotted, lastOf, type Name, startsWith } from "./sdk.js";
import type { SdkChange, Successors } from "./successors.js";
import { type Binding, type Import, type ProgramFile, spanOf, textOf, type Uses } from "./uses.js";

type NewBinding = Pick<Binding, "local" | "path">;

/** Rewrites each use of a name that the target has moved, and then the imports that those uses need. */
export function editNames(
  edits: Edits,
  language: Language,
  { names, imports }: Pick<Uses, "names" | "imports">,
  { change, successors }: { change: SdkChange; successors: Successors },
): void {
  // Resources first, since the rest of a module follows those that the program uses.
  for (const { name } of names) if (change.old.find(name)?.kind === "resource") successors.of(name);
  const unfinished = new Set(edits.remaining.flatMap(({ owner }) => (owner ? [dotted(owner)] : [])));
  const outcomes = names.map((use) => {
    const successor = successors.of(use.name);
    const found = "name" in successor ? change.target.find(successor.name) : undefined;
    const path = found && "name" in successor ? language.path(successor.name, found, use) : undefined;
    // A later run finds the sites that remain only under a name that the old SDK has.
    const owner = dotted(successors.ownerOf(use.name)?.owner ?? use.name);
    const waits = unfinished.has(owner) && "name" in successor && !change.old.find(successor.name);
    return { use, successor, path, waits };
  });
  const isStuck = ({ use, successor, path, waits }: (typeof outcomes)[number]): boolean =>
    waits || "choices" in successor || (Boolean(use.isFixed) && dotted(path ?? []) !== dotted(use.path));
  const needed = new Set(
    outcomes.flatMap((each) => {
      const { binding } = each.use;
      return binding && (isStuck(each) || (each.path && startsWith(each.path, binding.path))) ? [binding] : [];
    }),
  );
  const used = new Set(names.map(({ binding }) => binding));
  const isDropped = (binding: Binding): boolean =>
    !needed.has(binding) && (used.has(binding) || (binding.name !== undefined && !change.target.find(binding.name)));

  const added = new Map<Binding, NewBinding[]>();
  const bindingFor = (old: Binding, path: string[]): NewBinding => {
    const all = imports.flatMap(({ file, bindings }) => (file === old.file ? bindings : []));
    const existing = all.flatMap((each) => [...(isDropped(each) ? [] : [each]), ...(added.get(each) ?? [])]);
    const same = existing.find((each) => dotted(each.path) === dotted(path));
    if (same) return same;
    const isFree = (local: string): boolean => !existing.some((each) => each.local === local);
    const keepsName = [lastOf(old.path) !== old.local, lastOf(path) === old.local].includes(true);
    const local =
      keepsName && isDropped(old) && isFree(old.local)
        ? old.local
        : isFree(lastOf(path)) && !usesWord(old.file, lastOf(path))
          ? lastOf(path)
          : [old.local, ...path].join("_");
    addTo(added, old, { local, path });
    return { local, path };
  };

  for (const outcome of outcomes) {
    const { use, successor, path, waits } = outcome;
    const written = dotted(use.path);
    const replaceWith = (text: string, ...parts: Part[]): void => {
      edits.replace(use, ...parts);
      edits.explain(use, aboutNewName(written, text, change));
    };
    if (waits && path) edits.report(use, aboutWaitingName(written, dotted(path), change));
    else if (isStuck(outcome)) edits.report(use, aboutLostName(written, use.name, successor, change));
    else if ("builtIn" in successor) replaceWith(successor.builtIn, successor.builtIn);
    else if ("constant" in successor) {
      const parts = language.value(codeOf(successor.constant), { style: "brackets", item: use });
      replaceWith(JSON.stringify(successor.constant), ...parts);
    } else if (path && "name" in successor && dotted(path) !== written) {
      const old = use.binding;
      // A member of an enum cannot be imported by itself.
      const within = Math.max(membersIn(successor.name, change), use.path.length - (old?.path.length ?? 0));
      const binding = old && (startsWith(path, old.path) ? old : bindingFor(old, path.slice(0, path.length - within)));
      replaceWith(dotted(path), dotted(binding ? [binding.local, ...path.slice(binding.path.length)] : path));
    }
  }
  for (const statement of imports.filter(({ bindings }) => bindings.some((each) => isDropped(each) || added.has(each))))
    editImport(
      edits,
      language,
      statement,
      statement.bindings.flatMap((each) => [...(isDropped(each) ? [] : [each]), ...(added.get(each) ?? [])]),
    );
}

/** How many of a name's segments lie within its first that is not a module. */
function membersIn(name: Name, { target }: SdkChange): number {
  const depth = name.findIndex((_, index) => target.find(name.slice(0, index + 1))?.kind !== "module");
  return depth < 0 ? 0 : name.length - depth - 1;
}

/** It errs towards yes, which only costs a longer name. */
function usesWord({ text }: ProgramFile, word: string): boolean {
  return new RegExp(String.raw`(?<![\w./"'-])${word}(?![\w"'-])`).test(text.replace(/^\s*(\/\/|#).*/gm, ""));
}

/** Writes a copy of the statement for each module that its bindings now come from. */
function editImport(edits: Edits, language: Language, statement: Import, bindings: (Binding | NewBinding)[]): void {
  const { file, form, module } = statement;
  const [first, second] = statement.bindings;
  const list = { start: first?.start ?? 0, end: statement.bindings.at(-1)?.end ?? 0 };
  const gap = second ? file.text.slice(first?.end, second.start) : "";
  const separator = /^\s*,\s*$/.test(gap) ? gap : ", ";
  const moduleOf = ({ path }: NewBinding): string => language.module(form === "module" ? path : path.slice(0, -1));
  const print = (binding: Binding | NewBinding): Part[] => {
    if ("file" in binding) return [spanOf(binding)];
    const { local, path } = binding;
    return [
      form === "module" || local === lastOf(path) ? local : `${lastOf(path)}${form === "as" ? " as" : ":"} ${local}`,
    ];
  };

  const copies = groupBy(bindings, moduleOf).map((group): Part[] => {
    const pieces = [
      { ...list, parts: joined(group.map(print), separator) },
      { ...module, parts: ["file" in group[0] ? textOf(module) : moduleOf(group[0])] },
    ].sort((a, b) => a.start - b.start);
    const starts = [statement.start, ...pieces.map(({ end }) => end)];
    return starts.flatMap((start, index) => [
      { start, end: pieces[index]?.start ?? statement.end },
      ...(pieces[index]?.parts ?? []),
    ]);
  });
  const lineEnd =
    copies.length === 0 && leadOf(statement) === "" ? (/^\r?\n/.exec(file.text.slice(statement.end))?.[0] ?? "") : "";
  edits.replace({ ...statement, end: statement.end + lineEnd.length }, ...joined(copies, breakBefore(statement)));
}
