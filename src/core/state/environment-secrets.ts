/** Names of variables that are likely to hold a credential. */
const CREDENTIAL =
  /SECRET|TOKEN|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|CONNECTION_?STRING|KEY$|(^|_)(KEY|PASS|PAT|PSW|AUTH|SAS|JWT|DSN)(_|$)|._PWD$/i;

/** Names of variables that only say where a credential is, or how it is used. */
const ABOUT_CREDENTIAL = /_(FILE|PATH|DIR|SOCK|URL|URI|ADDR|ENDPOINT|NAME|TYPE|METHOD|MODE|PROVIDER|TTL)$/i;

/** Names of variables that are secret whatever else the name or the value suggests. */
const ALWAYS_CREDENTIAL = /WEBHOOK|(PASSPHRASE|PASSWORD|TOKEN)$/i;

/**
 * A value that is the path of a file, as in `GOOGLE_APPLICATION_CREDENTIALS`. The extension is required because a key
 * in base64 can start with a slash too, but has no dot.
 */
const FILE_PATH = /^[~.]*\/.*\.\w{2,5}$/;

/** A password in a URL, a token in place of its user, and a setting in a query, a connection string or a kubeconfig. */
const WITHIN_VALUE = [
  /:\/\/[^/\s:@]*:([^/\s]+)@/g,
  /https?:\/\/([^/\s:@]{16,})@/g,
  /(?:\bsig|token|password|secret|key-data|accountkey)"?\s*[=:]\s*"?([^\s;&"]+)/gi,
];

/** The credentials among environment variables, recognized by a variable's name or by their place within its value. */
export function secretsAmong(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) => secretsInVariable(name, value ?? ""));
}

function secretsInVariable(name: string, value: string): string[] {
  const whole = isCredential(name, value) ? [value] : [];
  const matches = WITHIN_VALUE.flatMap((pattern) => [...value.matchAll(pattern)]);
  const parts = matches.map((match) => match[1] ?? "");
  return [...new Set([...whole, ...parts, ...parts.map(percentDecoded)])];
}

function isCredential(name: string, value: string): boolean {
  if (ALWAYS_CREDENTIAL.test(name)) return true;
  return CREDENTIAL.test(name) && !ABOUT_CREDENTIAL.test(name) && !FILE_PATH.test(value);
}

/** Unlike `decodeURIComponent`, this does not throw on a stray `%`. */
function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replaceAll("+", "%2B")}`).get("text") ?? text;
}
