import { usageError } from "../../core/errors.js";

// Temporal's packages are optional peer dependencies, so they are loaded only through these two functions.

export function loadClient(): Promise<typeof import("./client.js")> {
  return import("./client.js").catch(explainIfMissing("@temporalio/client"));
}

export function loadWorker(): Promise<typeof import("./worker.js")> {
  return import("./worker.js").catch(explainIfMissing("@temporalio/worker @temporalio/workflow @temporalio/activity"));
}

function explainIfMissing(packages: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    // The code is ERR_MODULE_NOT_FOUND from the library's `import`, and MODULE_NOT_FOUND from the bundle's `require`.
    if (!error.code?.endsWith("MODULE_NOT_FOUND") || !error.message.includes("@temporalio/")) throw error;
    const hint = `Install them beside upgrade-stack: npm install ${packages}`;
    throw usageError("Temporal's packages are not installed.", hint);
  };
}
