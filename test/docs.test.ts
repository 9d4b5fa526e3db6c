import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { checkout } from "./support/environment.mjs";

const pages = globSync(["README.md", "{docs,examples,test}/**/*.md"], { cwd: checkout, ignore: ["**/node_modules"] });
const prose = (page) => readFileSync(join(checkout, page), "utf8").replace(/^```.*?^```/gms, "");
const linksIn = (page) => [...prose(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);

/** As GitHub makes them. */
function anchorsIn(page) {
  const headings = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("the links in %s lead somewhere", (page) => {
  const broken = linksIn(page).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(checkout, target)) || (anchor && !anchorsIn(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README links every page of the manual", () => {
  expect(linksIn("README.md")).toEqual(expect.arrayContaining(pages.filter((page) => page.startsWith("docs/"))));
});
