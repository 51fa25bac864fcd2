import type nearley from "nearley";
import type { Lexeme } from "./lexer.ts";

/** Hands nearley tokens that were read beforehand. */
export function replay(lexemes: readonly Lexeme[]): nearley.Lexer & { has(type: string): boolean } {
  let at = 0;
  return { next: () => lexemes[at++], has: () => true, reset() {}, save: () => ({}), formatError: () => "" };
}
