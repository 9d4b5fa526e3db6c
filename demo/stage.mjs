// What the demos share: a temporary Pulumi installation, and their way of talking.
import colors from "picocolors";
import { createEnvironment } from "../test/support/environment.mjs";
import { demoCli } from "../test/support/toolchain/pulumi.mjs";

export const heading = (text) => console.log(`\n${colors.bold(text)}`);

export async function perform(demo, options) {
  let environment;
  try {
    environment = await createEnvironment(await demoCli(), options);
    process.once("SIGINT", () => environment.close().finally(() => process.exit(130)));
    await demo(environment);
  } catch (error) {
    console.error(colors.red(`\n${error.message}`));
    process.exitCode = 1;
  } finally {
    await environment?.close();
  }
}
