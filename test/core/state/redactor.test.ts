import { expect, test } from "vitest";
import { secretsAmong } from "../../../src/core/state/environment-secrets.js";
import { Redactor } from "../../../src/core/state/redactor.js";

test.each([
  ["two that overlap", ["abcd1234", "1234wxyz"], "a abcd1234wxyz b", "a [secret] b"],
  ["one within another", ["word", "password1"], "password1 word", "[secret] [secret]"],
  ["a part of the mask", ["cret", "hunter2"], "hunter2", "[secret]"],
  ["JSON", ['p"a<ss'], 'p\\"a<ss p\\"a\\u003css', "[secret] [secret]"],
  ["an address", ["p@ss word~"], "p%40ss%20word~ p%40ss+word~ p%40ss+word%7E", "[secret] [secret] [secret]"],
  ["base64", ["hunter2"], "aHVudGVyMg== aHVudGVyMg", "[secret] [secret]"],
  ["the lines of a key", ["first line\r\nsecond line"], "  first line\n  second line", "  [secret]\n  [secret]"],
  [
    "a field of a key file",
    ['{"type":"account","key":"0123456789abcdef"}'],
    "account 0123456789abcdef",
    "account [secret]",
  ],
  ["nothing for a very short one", ["yes"], "yes", "yes"],
  [
    "a word only where it stands alone",
    ["prod"],
    "production-db prod a%3Aprod%40",
    "production-db [secret] a%3A[secret]%40",
  ],
  ["a word after a flag or a colour", ["hunter"], "mysql -phunter \x1b[31mhunter", "mysql -p[secret] \x1b[31m[secret]"],
  ["random letters anywhere", ["XkPqRsTu"], "aXkPqRsTub", "a[secret]b"],
  ["no truth value", ["true"], "public: true", "public: true"],
  ["anything else wherever it is", ["pr0d"], "apr0duction", "a[secret]uction"],
])("it masks %s", (_, secrets, text, masked) => {
  const redactor = new Redactor();
  redactor.learn(secrets);

  expect(redactor.redact(text)).toBe(masked);
});

test("a word of the stack's own name is not masked", () => {
  const redactor = new Redactor();
  redactor.learn(["prod", "prod-key"]);
  redactor.exemptWordsOf(["urn:pulumi:eu-prod shop"]);

  expect(redactor.redact("prod-db prod-key")).toBe("prod-db [secret]");
});

test("it finds each of many secrets that start alike", () => {
  const keys = Array.from({ length: 5000 }, (_, index) => `-----BEGIN KEY ${index}-----`);
  const redactor = new Redactor();
  redactor.learn(keys);

  expect(new Set(keys.map((key) => redactor.redact(`a ${key} b`)))).toEqual(new Set(["a [secret] b"]));
});

test.each([
  [{ AWS_SECRET_ACCESS_KEY: "/k3y+", GITHUB_TOKEN: "t0ken", PGPASSWORD: "pw" }, ["/k3y+", "t0ken", "pw"]],
  [
    { ORIGIN: "https://ghp_0123456789abcdef@host/a", BLOB_SAS_URL: "https://host/?sv=1&sig=s1g" },
    ["ghp_0123456789abcdef", "s1g"],
  ],
  [
    { DB: "Server=a;Password=pw;", KUBECONFIG: "user:\n  token: t0ken\n", ALI_ACCESSKEY: "k3y" },
    ["pw", "t0ken", "k3y"],
  ],
  [{ PULUMI_CONFIG_PASSPHRASE: "/my.pass", CHAT_WEBHOOK_URL: "https://host/T1" }, ["/my.pass", "https://host/T1"]],
  [{ DATABASE_URL: "postgres://me:p%40ss@db/app" }, ["p%40ss", "p@ss"]],
  [{ GOOGLE_APPLICATION_CREDENTIALS: "/keys/ci.json", SSH_AUTH_SOCK: "/run/a", PWD: "/a", KEYBOARD: "dvorak" }, []],
])("the credentials among %j are %j", (env, secrets) => {
  expect(secretsAmong(env)).toEqual(secrets);
});
