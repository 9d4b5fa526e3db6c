// A stand-in for the pull requests of GitHub's CLI. It keeps those of a bare repository in a folder within it.
const { execFileSync } = require("node:child_process");
const { mkdirSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { parseArgs } = require("node:util");

const [remote, ...args] = process.argv.slice(2);
const folder = join(remote, "pull-requests");
const flags = ["head", "base", "state", "json", "title", "body-file"];
const options = Object.fromEntries(flags.map((name) => [name, { type: "string" }]));
const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
const [group, command, number] = positionals;

const git = (...words) => execFileSync("git", ["--git-dir", remote, ...words], { encoding: "utf8" }).trim();
const tipOf = (branch) => git("for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`);
const save = (request, flag = "w") =>
  writeFileSync(join(folder, `${request.number}`), JSON.stringify(request), { flag });

/** As on GitHub, an open pull request follows its branch, and closes when that is deleted. */
function followBranch(request) {
  if (request.state !== "OPEN" || request.isCrossRepository) return request;
  const tip = tipOf(request.head);
  if (tip === request.headRefOid) return request;
  const followed = tip ? { ...request, headRefOid: tip } : { ...request, state: "CLOSED" };
  save(followed);
  return followed;
}

function create() {
  if (!tipOf(values.head) || !tipOf(values.base)) throw new Error("There is no such branch.");
  const { head, base, title } = values;
  const request = { head, base, title, body: readFileSync(0, "utf8"), state: "OPEN", isCrossRepository: false };
  // Two projects can open theirs at once, and each number is given only once.
  for (let next = 1; ; next++) {
    const url = `https://github.example/shop/infra/pull/${next}`;
    try {
      save({ ...request, number: next, url, headRefOid: tipOf(head) }, "wx");
      return url;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
  }
}

mkdirSync(folder, { recursive: true });
const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
const requests = texts.filter(Boolean).map((text) => followBranch(JSON.parse(text)));
if (group !== "pr") throw new Error(`unknown command ${group}`);

if (command === "list") {
  const listed = requests.filter(({ head }) => !values.head || head === values.head);
  const inState = listed.filter(({ state }) => values.state === "all" || state === "OPEN");
  console.log(JSON.stringify(inState, values.json?.split(",")));
} else if (command === "create") {
  console.log(create());
} else if (command === "edit") {
  const request = requests.find((each) => each.number === Number(number));
  save({ ...request, title: values.title, body: readFileSync(0, "utf8") });
} else {
  throw new Error(`unknown command ${command}`);
}
