import { InputError, type Refusal } from "@thetahat/parser";

export type CellPlace = NonNullable<Refusal["cell"]>;

/** Refuses a column at the first cell that holds `text`, of which `fault` is said. */
export type RefuseCell = (text: string, fault: string, hint: string) => never;

/** What stands for a formula that a program wrote and no spreadsheet has yet worked out. */
export const UNCALCULATED = "#UNCALCULATED";
const LONGEST_QUOTE = 60;

export function dataError(reason: string, hint?: string, cell?: CellPlace): InputError {
  return new InputError({ code: "data", reason, hint, cell });
}

/** A file's text as it may stand in a message: short, on one line, and with no control code to reach a terminal. */
export function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return `\`${short.replace(/[\p{Cc}\p{Cf}]/gu, (code) => `\\u{${code.codePointAt(0)?.toString(16)}}`)}\``;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Runs a format's library, and words its failure as a refusal of the file. */
export async function decoding<T>(format: string, decode: () => Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    const hint = "if the file is whole, save it again, or as CSV";
    throw dataError(`the data cannot be read as ${format} (${quote(cause)})`, hint);
  }
}
