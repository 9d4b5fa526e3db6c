import { expect, test } from "vitest";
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
])("it masks %s", (_, secrets, text, masked) => {
  const redactor = new Redactor();
  redactor.learn(secrets);

  expect(redactor.redact(text)).toBe(masked);
});
