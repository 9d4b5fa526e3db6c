// Reads the commands and outputs that a page of the manual shows, for the tests that keep them true.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./environment.mjs";

export function blocksIn(page) {
  const blocks = readFileSync(join(checkout, page), "utf8").matchAll(/^```(yaml|diff|console)\n(.*?)^```/gms);
  return [...blocks].map(([, language, text]) => ({ language, text }));
}

export function transcriptOf({ text }) {
  const commands = text.split(/^\$ /m).slice(1);
  return commands.map((each) => ({ line: each.split("\n")[0], shown: each.slice(each.indexOf("\n") + 1) }));
}

const RUN_ID = String.raw`\d{8}-\d{6}-[0-9a-f]{4}`;

/** A run's id differs each time, and `…` stands for what the page leaves out. */
export function patternOf(shown) {
  const escaped = shown.trimEnd().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace(new RegExp(RUN_ID, "g"), RUN_ID).replace(/ *…\n?/g, "[^]*")}\\s*$`);
}
