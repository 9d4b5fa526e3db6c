/** Splits `kmsKeyARNs` into `kms`, `Key` and `ARNs`. A lone `s` after capitals is a plural, not a new word. */
const WORD_BREAK = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g;

export function wordsIn(name: string): string[] {
  return name.split(WORD_BREAK).map((word) => word.toLowerCase());
}

/** A property's name as a program writes it. `language` is the name of the runtime in Pulumi.yaml. */
export function spelled(name: string, language: string): string {
  if (language === "python") return wordsIn(name).join("_");
  if (language === "go" || language === "dotnet") return name.replace(/^./, (first) => first.toUpperCase());
  return name;
}
