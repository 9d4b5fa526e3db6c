// Property values as a provider receives them. Paths are dotted (`disks.0.size`) and see through secrets.
const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";
/** What stands for a value that a preview cannot tell. */
const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

const isSecret = (value) => value?.[SIGNATURE] === SECRET;
const secret = (value) => (isSecret(value) ? value : { [SIGNATURE]: SECRET, value });
const open = (value) => (isSecret(value) ? open(value.value) : value);

/** The value with every secret in it revealed. */
function plain(wrapped) {
  const value = open(wrapped);
  if (Array.isArray(value)) return value.map(plain);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

const get = (root, path) => path.split(".").reduce((value, key) => open(value)?.[key], root);

/** Setting `undefined` removes the key. */
function set(root, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  let parent = root;
  for (const key of keys) {
    if (parent[key] == null && value === undefined) return;
    parent[key] ??= {};
    parent = open(parent[key]);
  }
  if (value === undefined) delete parent[last];
  else parent[last] = value;
}

/** Applies `change` inside a secret, so that it stays one. */
const inside = (value, change) => (isSecret(value) ? secret(change(open(value))) : change(value));

module.exports = { get, inside, isSecret, plain, secret, set, UNKNOWN };
