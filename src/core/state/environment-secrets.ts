const CREDENTIAL =
  /SECRET|TOKEN|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|CONNECTION_?STRING|KEY$|(^|_)(KEY|PASS|PAT|PSW|AUTH|SAS|JWT|DSN)(_|$)|._PWD$/i;

/** These say where a credential is, or how it is used. */
const ABOUT_CREDENTIAL = /_(FILE|PATH|DIR|SOCK|URL|URI|ADDR|ENDPOINT|NAME|TYPE|METHOD|MODE|PROVIDER|TTL)$/i;

/** These are secret whatever else the name or the value suggests. */
const ALWAYS_CREDENTIAL = /WEBHOOK|(PASSPHRASE|PASSWORD|TOKEN)$/i;

/** `GOOGLE_APPLICATION_CREDENTIALS` names a file. A key in base64 can start with a slash too, but has no dot. */
const FILE_PATH = /^[~.]*\/.*\.\w{2,5}$/;

/** A password in a URL, a token in place of its user, and a setting in a query, a connection string or a kubeconfig. */
const WITHIN_VALUE = [
  /:\/\/[^/\s:@]*:([^/\s]+)@/g,
  /https?:\/\/([^/\s:@]{16,})@/g,
  /(?:\bsig|token|password|secret|key-data|accountkey)"?\s*[=:]\s*"?([^\s;&"]+)/gi,
];

/** The credentials among environment variables, known by their names or by their place within a value. */
export function secretsAmong(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    const within = WITHIN_VALUE.flatMap((pattern) => [...value.matchAll(pattern)].map(([, found = ""]) => found));
    return [...new Set([...(isCredential(name, value) ? [value] : []), ...within, ...within.map(percentDecoded)])];
  });
}

function isCredential(name: string, value: string): boolean {
  return (
    ALWAYS_CREDENTIAL.test(name) || (CREDENTIAL.test(name) && !ABOUT_CREDENTIAL.test(name) && !FILE_PATH.test(value))
  );
}

function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replaceAll("+", "%2B")}`).get("text") ?? text;
}
