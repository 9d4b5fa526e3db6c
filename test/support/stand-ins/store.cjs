// The files that a test shares with the provider stand-ins, of which several may run at once.
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { join } = require("node:path");
const satisfies = require("semver/functions/satisfies");

module.exports = function openStore(folder) {
  const path = (...names) => join(folder, ...names);
  const read = (file, fallback) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : fallback);
  const cloudFile = (id) => path("cloud", encodeURIComponent(id));

  function write(file, value) {
    const partial = path(`${process.pid}.partial`);
    fs.writeFileSync(partial, JSON.stringify(value));
    fs.renameSync(partial, file);
  }

  const append = (name, entry) => fs.appendFileSync(path(name), `${JSON.stringify(entry)}\n`);

  function entriesIn(name) {
    const text = fs.existsSync(path(name)) ? fs.readFileSync(path(name), "utf8") : "";
    const lines = text.split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }

  /** The lowest number up to `limit` that no process has taken under this name. */
  function take(counters, name, limit) {
    const key = createHash("sha1").update(name).digest("hex");
    fs.mkdirSync(path(counters), { recursive: true });
    for (let number = 1; number <= limit; number++) {
      try {
        fs.writeFileSync(path(counters, `${key}-${number}`), "", { flag: "wx" });
        return number;
      } catch (error) {
        if (error.code !== "EEXIST") throw error;
      }
    }
  }

  fs.mkdirSync(path("cloud"), { recursive: true });
  return {
    rules: () => read(path("rules.json"), []),
    setRules(rules) {
      fs.rmSync(path("uses"), { recursive: true, force: true });
      write(path("rules.json"), rules);
    },
    /** Uses up one of a rule's `times`. */
    claim: (rule) => take("uses", JSON.stringify(rule), rule.times) !== undefined,

    schemaOf(provider, version) {
      const applies = (entry) => (entry.provider ?? provider) === provider && satisfies(version, entry.versions ?? "*");
      return read(path("schemas.json"), []).find(applies)?.schema;
    },
    setSchemas: (schemas) => write(path("schemas.json"), schemas),

    log: (entry) => append("calls.jsonl", entry),
    calls: () => entriesIn("calls.jsonl"),
    note: (entry) => append("journal.jsonl", entry),
    journal: () => entriesIn("journal.jsonl"),
    clearCalls() {
      for (const name of ["calls.jsonl", "journal.jsonl"]) fs.rmSync(path(name), { force: true });
    },

    newId: (prefix) => `${prefix}-${take("ids", prefix, Infinity)}`,
    resource: (id) => read(cloudFile(id)),
    resources: () => fs.readdirSync(path("cloud")).map((name) => read(path("cloud", name))),
    save: (resource) => write(cloudFile(resource.id), resource),
  };
};
