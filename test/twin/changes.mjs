// What has happened since the deployment: an edit of the program, and drift in the cloud.
import { OPTIONS, POLICY, RENAMED, widget } from "./scenes.mjs";

/** The old version's `up` must succeed, and it would refuse to replace a protected resource. */
function unprotect({ resources }) {
  delete resources.db.options.protect;
}

/**
 * `prepare` changes the program before it is deployed, and `make` after that. An edit that `isOnlyOnRequest` is drawn only
 * for a behaviour that names it.
 */
export const EDITS = {
  none: { make: () => {} },
  "tag the network": {
    make({ resources }) {
      resources.net.inputs.tag = '"new"';
    },
  },
  "replace the network": {
    prepare: unprotect,
    make({ resources }) {
      resources.net.inputs.zone = '"b"';
    },
  },
  "resize the database": {
    prepare(draft) {
      if (draft.resources.db.options.replaceOnChanges) unprotect(draft);
    },
    make({ resources }) {
      resources.db.inputs.size = "2";
    },
  },
  "replace the database": {
    prepare: unprotect,
    make({ resources }) {
      resources.db.inputs.zone = '"b"';
    },
  },
  "rename the database": {
    make({ resources }) {
      resources.db.name = `"db${RENAMED}"`;
      resources.db.options.aliases = '[{ name: "db" }]';
    },
  },
  "switch an option": {
    make({ resources }, choose) {
      const { options } = resources.db;
      const option = choose("switched option", Object.keys(OPTIONS));
      if (options[option]) delete options[option];
      else options[option] = OPTIONS[option];
    },
  },
  "add a resource": {
    make({ resources }) {
      resources.extra = widget({ size: "1" });
    },
  },
  "import a resource": {
    make({ resources }) {
      resources.extra = widget({ size: "1" }, { import: '"found-extra"' });
    },
  },
  "remove the cache": {
    make({ resources }) {
      delete resources.cache;
    },
  },
  "remove a lookup whose target is gone": {
    prepare({ resources, gone }) {
      resources.stale = widget({}, { id: '"found-extra"' });
      gone.push("found-extra");
    },
    make({ resources }) {
      delete resources.stale;
    },
  },
  "reorder the policy": {
    isOnlyOnRequest: true,
    make({ resources }) {
      const { allow, version } = JSON.parse(POLICY);
      resources.db.inputs.policy = JSON.stringify(JSON.stringify({ version, allow }));
    },
  },
};

const drifts = (name, values) => (draft) => draft.drift.push({ name, values });

export const DRIFTS = {
  none: () => {},
  "an input of the cache": drifts("cache", { tier: "drifted" }),
  "an output of the cache": drifts("cache", { label: "drifted" }),
  "the cache is gone": (draft) => draft.gone.push("cache"),
  "an input of the network": drifts("net", { tier: "drifted" }),
  "an input of the database": drifts("db", { tier: "drifted" }),
  "an output of the database": drifts("db", { address: "drifted.example" }),
};
