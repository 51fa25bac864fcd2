import { keyOf } from "./protocol.ts";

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

/** Fills an element only when what it shows has changed, which keeps its scrolling and spares a screen reader. */
export function redrawn(id: string): (shown: unknown, draw: () => Node[]) => void {
  let last: string | undefined;
  return (shown, draw) => {
    const key = keyOf(shown);
    if (key !== last) byId(id).replaceChildren(...draw());
    last = key;
  };
}

/** Runs `act` once calls have paused for a moment. */
export function debounced(act: () => void, milliseconds: number): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
}

export function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
