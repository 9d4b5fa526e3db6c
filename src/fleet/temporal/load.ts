import { usageError } from "../../core/errors.js";

// Temporal's packages are optional peers, and these two functions are the only way to them.

export function loadClient(): Promise<typeof import("./client.js")> {
  return import("./client.js").catch(explaining("@temporalio/client"));
}

export function loadWorker(): Promise<typeof import("./worker.js")> {
  return import("./worker.js").catch(explaining("@temporalio/worker @temporalio/workflow @temporalio/activity"));
}

function explaining(packages: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    // The library's `import` puts ERR_ before the code, and the bundle's `require` does not.
    if (!error.code?.endsWith("MODULE_NOT_FOUND") || !error.message.includes("@temporalio/")) throw error;
    const hint = `Install them beside upgrade-stack: npm install ${packages}`;
    throw usageError("Temporal's packages are not installed.", hint);
  };
}
