const API_VERSION = /(?<=^azure-native:[^/:]+)\/(v\d[^:]*|\*)(?=:)/;

/** `v20210201` for `azure-native:storage/v20210201:Blob`. Other providers' tokens have none. */
export const apiVersionOf = (token) => API_VERSION.exec(token)?.[1];

export const withoutApiVersion = (token) => token.replace(API_VERSION, "");

export const withAnyApiVersion = (token) => token.replace(API_VERSION, "/*");

/** Whether a token fits a type that has at most one `*`. */
export function fits(type, token) {
  const [start, end] = type.split("*");
  if (end === undefined) return type === token;
  return token.length >= start.length + end.length && token.startsWith(start) && token.endsWith(end);
}
