// A stand-in for GitHub's CLI, with the three commands that the action uses. Its first argument is a file of comments.
const { readFileSync, writeFileSync } = require("node:fs");
const { parseArgs } = require("node:util");

/** Every workflow's token belongs to this one account. */
const BOT = "github-actions";

const [file, ...args] = process.argv.slice(2);
const flags = ["json", "body-file", "hostname", "method", "input"];
const options = Object.fromEntries(flags.map((name) => [name, { type: "string" }]));
const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
const comments = JSON.parse(readFileSync(file, "utf8"));

function fail(message) {
  console.error(message);
  process.exit(1);
}

function save(comment, body) {
  if (process.env.GH_TOKEN === "read-only") fail("gh: Resource not accessible by integration (HTTP 403)");
  if (body.length > 65536) fail("gh: Body is too long (maximum is 65536 characters) (HTTP 422)");
  comment.body = body;
  writeFileSync(file, JSON.stringify(comments));
}

if (!process.env.GH_TOKEN) fail("gh: To use GitHub CLI in a GitHub Actions workflow, set the GH_TOKEN variable.");
const [command, subject, pullRequest] = positionals;
if (command === "pr" && subject === "view" && values.json === "comments") {
  const listed = comments.map(({ author, body }, index) => ({
    author: { login: author },
    body,
    url: `${pullRequest}#issuecomment-${index + 1}`,
    viewerDidAuthor: author === BOT,
  }));
  console.log(JSON.stringify({ comments: listed }));
} else if (command === "pr" && subject === "comment" && values["body-file"] === "-") {
  comments.push({ author: BOT });
  save(comments.at(-1), readFileSync(0, "utf8"));
} else if (command === "api" && values.method === "PATCH" && values.input === "-") {
  // As on GitHub, a token that can write may edit anyone's comment.
  const id = /^repos\/[^/]+\/[^/]+\/issues\/comments\/(\d+)$/.exec(subject)?.[1];
  save(comments[id - 1] ?? fail("gh: Not Found (HTTP 404)"), JSON.parse(readFileSync(0, "utf8")).body);
} else {
  fail(`The stand-in does not know: gh ${args.join(" ")}`);
}
