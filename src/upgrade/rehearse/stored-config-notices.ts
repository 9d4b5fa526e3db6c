import { basename } from "node:path";
import type { Bump, Hop } from "../../core/path/hops.js";
import { type KeyEdit, storedConfigEdits } from "../../core/path/stored-config.js";
import type { Notice } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { CommandLines, type Invocation } from "../../system/command-lines.js";

type Printable = Exclude<KeyEdit, { action: "by-hand" }>;

/** A rollback could not undo an edit to config in Pulumi Cloud, so a patch to it is printed as the commands to run. */
export function storedConfigNotices(
  { config, storedConfig, configFile, fullName }: ExportedStack,
  upgrade: { start: State; bumps: readonly Bump[] },
  hops: readonly Hop[],
  invocation: Invocation,
): Notice[] {
  if (!storedConfig) return [];
  const { reasons, edits, isPartial } = storedConfigEdits(config, upgrade, hops);
  if (reasons.length === 0) return [];

  const { kind, environment } = storedConfig;
  const commands = new CommandLines({ cwd: invocation.cwd });
  const printable = edits.filter((edit) => edit.action !== "by-hand");
  const lines = printable.map((edit) =>
    kind === "remote" ? remoteCommand(edit, environment, commands) : managedCommand(edit, fullName, commands),
  );
  const editor = `\`${commands.pulumi(["env", "edit", environment])}\``;
  const where = kind === "remote" ? `with ${editor}` : `in ${basename(configFile)}`;
  const needsHandEdit = isPartial || printable.length < edits.length;
  const step = needsHandEdit
    ? `That reaches into a secret, so edit it yourself, ${where}.`
    : `Run \`${lines.join(" && ")}\`.`;
  const message = [
    `The stack's config is stored in ${environment}, and was previewed as it is. These patches apply to it.`,
    ...reasons,
    step,
  ].join("\n");
  return [{ kind: "source-edit", message }];
}

function remoteCommand(edit: Printable, environment: string, commands: CommandLines): string {
  const env = (command: string, key: string, ...words: string[]): string =>
    commands.pulumi(["env", command, environment, `pulumiConfig[${JSON.stringify(key)}]`, ...words]);
  if (edit.action === "remove") return env("rm", edit.key);
  // A secret is copied by its definition, the ciphertext or the expression. Its value could be a credential that expires.
  if (edit.action === "copy-secret")
    return piped(env("get", edit.from, "--definition"), env("set", edit.key, "--plaintext", "--file", "-"));
  // ESC reads `${…}` as a reference, and the CLI a leading `-` as a flag.
  return env("set", edit.key, "--plaintext", JSON.stringify(edit.value).replaceAll("$", "$$$$").replace(/^-/, " -"));
}

function managedCommand(edit: Printable, stack: string | undefined, commands: CommandLines): string {
  const config = (...words: string[]): string => commands.pulumi(["config", ...words], stack);
  if (edit.action === "remove") return config("rm", edit.key);
  if (edit.action === "copy-secret") return piped(config("get", edit.from), config("set", "--secret", edit.key));
  const { key, value } = edit;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const entry = { value: text, ...(typeof value === "object" && { objectValue: value }) };
  return config("set-all", "--json", JSON.stringify({ [key]: entry }));
}

/** A plain pipe would write an empty value if the read failed, and the old key would then be removed. */
function piped(read: string, write: string): string {
  return `(value=$(${read}) && test -n "$value" && printf '%s\\n' "$value" | ${write})`;
}
