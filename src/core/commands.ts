/** Prints commands for messages about one stack, with the flags that make them work from where the tool was run. */
export interface StackCommands {
  pulumi(...words: readonly string[]): string;
}
