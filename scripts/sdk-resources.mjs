// Generated classes state their token in __pulumiType. Some hand-written components only pass it to super.
const TOKEN = /^\s*(?:(?:static |\w+\.)__pulumiType = |super\()["']([\w-]+:[\w./-]*:\w+)["']/gm;
const ALIASES = /^(?!\s*\*).*\baliases: \[.*$/gm;
const ALIAS = /\btype: "([^"]+)"/g;

/** An SDK's resources and components, as a map from token to its declaration file and the types that it aliases. */
export function sdkResources(provider, files) {
  const resources = new Map([[`pulumi:providers:${provider}`, { declaration: "provider.d.ts", aliases: [] }]]);
  for (const [path, bytes] of files) {
    if (!path.endsWith(".js")) continue;
    const text = bytes.toString();
    const tokens = captures(text, TOKEN).filter((token) => token.startsWith(`${provider}:`));
    const aliases = (text.match(ALIASES) ?? []).flatMap((line) => captures(line, ALIAS));
    if (new Set(tokens).size > 1 && aliases.length > 0) throw new Error(`${path} has aliases and several resources.`);
    for (const token of tokens) resources.set(token, { declaration: path.replace(/\.js$/, ".d.ts"), aliases });
  }
  return resources;
}

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
