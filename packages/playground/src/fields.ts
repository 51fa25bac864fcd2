/** A form as a record of texts, by the names of its fields. A checkbox is "on" or empty. */
import { printable } from "@thetahat/parser";

type Field = HTMLInputElement | HTMLSelectElement;

const isCheckbox = (field: Field): field is HTMLInputElement => field.type === "checkbox";
const textIn = (field: Field): string => (isCheckbox(field) && !field.checked ? "" : field.value);

export class Fields<Values extends Record<string, string>> {
  /** `runsOn` says whether the field is one that is typed in or dragged. */
  constructor(
    readonly form: HTMLFormElement,
    changed: (values: Partial<Values>, runsOn: boolean) => void,
  ) {
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => {
      const field = target as Field;
      const runsOn = field instanceof HTMLInputElement && !isCheckbox(field);
      if (field.name) changed({ [field.name]: textIn(field) } as Partial<Values>, runsOn);
    });
  }

  field(name: keyof Values): Field {
    return this.form.elements.namedItem(name as string) as Field;
  }

  /** A field that already has its value is left alone, and so is the cursor in it. */
  show(values: Values): void {
    for (const [name, value] of Object.entries(values)) {
      const field = this.field(name);
      if (isCheckbox(field)) field.checked = value !== "";
      else if (field.value !== value) field.value = value;
    }
  }

  /** Lists choices after a menu's first. What is chosen stays on offer, so that an edit does not change the question. */
  offer(name: keyof Values, choices: readonly string[], chosen: string): void {
    const select = this.field(name) as HTMLSelectElement;
    const [first, ...rest] = select.options;
    const values = [...new Set([...choices, chosen])].filter(Boolean);
    if (rest.map(({ value }) => value).join("\n") === values.join("\n")) return;
    select.replaceChildren(first, ...values.map((value) => new Option(printable(value), value)));
    select.value = chosen;
  }
}
