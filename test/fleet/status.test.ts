import { expect, test } from "vitest";
import { buildAgenda } from "../../src/fleet/agenda/build-agenda.js";
import { statusOf } from "../../src/fleet/fleet-status.js";
import { faultsOf } from "../../src/fleet/inventory/inventory.js";
import { fileOf, GOAL, projectsOf, use } from "../support/fleet-facts.js";

test("how far behind a stack is leaves out prereleases and the releases blocked for it", () => {
  const providers = [use("1.0.0", { blocked: [{ versions: "3.1.0" }] })];
  const releases = new Map([["acme", { versions: ["0.9.0", "1.1.0", "3.0.0", "3.1.0", "4.0.0-rc.1"] }]]);
  const projects = projectsOf({ "a/dev": [] }, { "a/dev": { providers } });

  const [stack] = statusOf(fileOf(), { projects, releases, notices: [] }).stacks;

  expect(stack.providers).toMatchObject([{ newest: "3.0.0", behind: { majors: 2, releases: 2 } }]);
});

test("a fault counts if the stack holds its type and is not past it", () => {
  const types = ["acme:index:*"];
  const rules = {
    stops: [{ id: "any-type", version: "3.0.0" }],
    patches: [
      { id: "ahead", at: "3.0.0", types },
      { id: "passed", at: "2.0.0", types },
      { id: "not-held", at: "3.0.0", types: ["acme:other:Thing"] },
    ],
    blocked: [
      { id: "on-it", versions: "2.x", types },
      { id: "left", versions: "1.x", types },
    ],
    advisories: [],
  };

  expect(faultsOf(rules, ["acme:index:Widget"], "2.0.0")).toEqual([
    { id: "ahead", types: ["acme:index:Widget"] },
    { id: "on-it", types: ["acme:index:Widget"] },
  ]);
});

test("a wave whose patterns match nothing is named, in the status and before a pass", () => {
  const waves = [{ name: "canary", stacks: ["dve"] }, { name: "live", stacks: ["*"] }, { name: "rest" }];
  const [file, projects] = [fileOf({ waves }), projectsOf({ "a/dev": [] })];
  const notices = [{ kind: "project", message: expect.stringMatching(/canary takes no stack.*dve/) }];

  expect(statusOf(file, { projects, releases: new Map(), notices: [] }).notices).toEqual(notices);
  expect(buildAgenda(file, projects, GOAL).notices).toEqual(notices);
});
