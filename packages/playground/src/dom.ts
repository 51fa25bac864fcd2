import { printable } from "@thetahat/parser";

export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A message quotes names in backticks. */
export function notice(message: string, tone: "failure" | "note" = "failure"): HTMLElement {
  const parts = printable(message).split(/`([^`]+)`/);
  const marked = parts.map((part, i) => (i % 2 ? element("code", {}, part) : part));
  return element("p", { className: `diagnostic ${tone}` }, ...marked);
}

/** Runs `act` once calls have paused for a moment. */
export function debounced(act: () => void, milliseconds: number): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
}

/** A form whose fields act as they change, and which Enter does not send. */
export function liveForm(id: string, changed: (event: Event) => void): HTMLFormElement {
  const form = byId<HTMLFormElement>(id);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", changed);
  return form;
}

export const fieldOf = <T extends HTMLInputElement | HTMLSelectElement>(form: HTMLFormElement, name: string): T =>
  form.elements.namedItem(name) as T;

export function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
