/** Spells out a command for a message about one stack, with the flags that make it work where the tool was run. */
export interface StackCommands {
  pulumi(...words: readonly string[]): string;
}
