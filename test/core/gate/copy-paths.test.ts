import { expect, test } from "vitest";
import { differencesIn } from "../../../src/core/gate/changes.js";
import { pathValuesIn, withCopyPaths, withOriginalPaths } from "../../../src/core/gate/copy-paths.js";
import { seal } from "../../../src/core/state/secrets.js";
import { stateOf, widget } from "../patch/fixtures.js";
import { changed, previewOf } from "./fixtures.js";

const ROOT = "/tmp/scratch/project-1";
const HOME = { chart: "/src/chart", line: seal("cp /src/a /src/b"), fixed: "/src/other" };
const COPY = { ...HOME, chart: `${ROOT}/src/chart`, line: seal(`cp ${ROOT}/src/a ${ROOT}/src/b`) };

test("only the values that the program makes from its folder move into the copy", () => {
  const state = stateOf(widget("web", { inputs: HOME, outputs: HOME }));
  const values = pathValuesIn(previewOf(changed(HOME, { ...COPY, added: `${ROOT}/src/new` })), ROOT, state);
  expect(values.size).toBe(2);
  expect(withCopyPaths(state, values, ROOT)).toEqual(stateOf(widget("web", { inputs: COPY, outputs: COPY })));
});

test.each([
  ["an update", { diffs: ["chart", "line"] }, COPY, []],
  ["a replacement", { diffs: ["chart"], keys: ["chart"] }, COPY, []],
  ["a replacement with an edit", { diffs: ["chart", "size"], keys: ["chart"] }, { ...COPY, size: 1 }, [["update", 1]]],
  ["a path that was edited", { diffs: ["chart"] }, { chart: `${ROOT}/src/next` }, [["update", "/src/next"]]],
])("of %s, what the copy's root causes is no difference", (_, step, inputs, expected) => {
  const preview = withOriginalPaths(previewOf(changed(HOME, inputs, step)), ROOT);
  expect(differencesIn(preview).map(({ kind, leaf }) => [kind, leaf.after])).toEqual(expected);
});
