const CREDENTIAL =
  /SECRET|TOKEN|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|CONNECTION_?STRING|(^|_)(KEY|PASS|PAT|PSW|AUTH|SAS|JWT|DSN)(_|$)|._PWD$/i;

/** These say where a credential is, or how it is used. */
const ABOUT_CREDENTIAL = /_(FILE|PATH|DIR|SOCK|URL|URI|ADDR|ENDPOINT|NAME|TYPE|METHOD|MODE|PROVIDER|TTL)$/i;

/** `GOOGLE_APPLICATION_CREDENTIALS` names a file. A key in base64 can start with a slash too, but has no dot. */
const FILE_PATH = /^[~.]*\/.*\.\w{2,5}$/;

const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:([^/\s]+)@/g;

function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text}`).get("text") ?? text;
}

/** The credentials among environment variables, known by their names or their place in a URL. */
export function secretsAmong(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    const isCredential = CREDENTIAL.test(name) && !ABOUT_CREDENTIAL.test(name) && !FILE_PATH.test(value);
    const passwords = [...value.matchAll(PASSWORD_IN_URL)].flatMap(([, password = ""]) => [
      password,
      percentDecoded(password),
    ]);
    return isCredential ? [value, ...passwords] : passwords;
  });
}
