import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/all-commands.js";
import { EXIT } from "../../src/cli/exit-codes.js";
import { globalFlags } from "../../src/cli/flags.js";
import * as library from "../../src/index.js";
// Programs are written against these, so the file only ever grows.
import released from "./released.json";

const flagsByCommand = (entries, prefix = "") =>
  entries.flatMap(({ usage, commands, flags }) =>
    commands ? flagsByCommand(commands, `${usage} `) : [[prefix + usage, flags]],
  );
const today = new Map([["*", globalFlags], ...flagsByCommand(COMMANDS)]);

test.each(Object.entries(released.flags))("%s keeps its released flags", (command, flags) => {
  const spellings = Object.entries(today.get(command)).flatMap(([name, { alias = [] }]) => [name, alias].flat());

  expect(spellings).toEqual(expect.arrayContaining(flags.split(" ")));
});

test("the released functions and exit codes remain", () => {
  expect(Object.keys(library)).toEqual(expect.arrayContaining(released.functions));
  expect(EXIT).toMatchObject(released.exitCodes);
});
