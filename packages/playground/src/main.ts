import { printable } from "@thetahat/parser";
import { resultStyle } from "@thetahat/plot";
import { byId, debounced, element } from "./dom.ts";
import { examples } from "./examples.ts";
import { History } from "./history.ts";
import { fromFragment, toFragment } from "./link.ts";
import { Playground } from "./playground.ts";
import { forget, keep, restore, whenForgotten } from "./storage.ts";
import { blankWork, workFrom } from "./work.ts";

document.head.prepend(element("style", {}, resultStyle));

const opening = examples.find(({ name }) => name === "ld50") ?? examples[0];
const link = fromFragment(location.hash);
const kept = await restore();
const steps = kept?.history ?? new History([{ value: workFrom(link ?? opening.setup, blankWork), label: "" }]);
const setAddress = (fragment: string): void =>
  history.replaceState(null, "", location.pathname + location.search + fragment);

const playground = new Playground(steps, () => {
  // A link in the address would be opened again by a reload, in place of the work that has gone on from it.
  if (location.hash) setAddress("");
  keep(steps, playground.data.offer).then((isKept) => {
    byId("unkept").hidden = isKept;
  });
  showHeader();
});

const menu = byId<HTMLSelectElement>("examples");
menu.append(...examples.map(({ name, question }) => new Option(question, name)));
menu.addEventListener("change", () => playground.load(examples[menu.selectedIndex - 1].setup, "choosing the example"));

const moves = [
  [byId<HTMLButtonElement>("undo"), -1],
  [byId<HTMLButtonElement>("redo"), 1],
] as const;
for (const [button, move] of moves) button.addEventListener("click", () => playground.move(move));

function showHeader(): void {
  const { model, source } = steps.present;
  menu.value = examples.find(({ setup }) => setup.model === model && setup.data === source?.id)?.name ?? "";
  for (const [button, move] of moves) {
    const label = steps.labelOf(move);
    button.disabled = label === undefined;
    button.title = label ? `${button.textContent} ${printable(label)}` : "";
  }
}

/** These boxes hold text that need be no part of the work, and so have the browser's own Undo. */
const hasOwnUndo = ({ target }: Event): boolean => ["of", "search", "paste"].some((id) => target === byId(id));
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if ((key !== "z" && !(key === "y" && event.ctrlKey)) || hasOwnUndo(event)) return;
  event.preventDefault();
  playground.move(key === "y" || event.shiftKey ? 1 : -1);
});
// From the browser's menu, or a gesture.
addEventListener("beforeinput", (event) => {
  if (!event.inputType.startsWith("history") || hasOwnUndo(event)) return;
  event.preventDefault();
  playground.move(event.inputType === "historyRedo" ? 1 : -1);
});

const copy = byId("copy-link");
const restoreLabel = debounced(() => copy.replaceChildren("Copy link"), 2500);
copy.addEventListener("click", async () => {
  const fragment = toFragment(playground.setup);
  try {
    await navigator.clipboard.writeText(new URL(fragment, location.href).href);
    copy.textContent = "Copied";
  } catch {
    setAddress(fragment);
    copy.textContent = "Copy the address bar";
  }
  restoreLabel();
});

function startAfresh(): void {
  setAddress("");
  location.reload();
}
byId("forget").addEventListener("click", () => forget().then(startAfresh));
whenForgotten(startAfresh);

function openLink(): void {
  const setup = fromFragment(location.hash);
  if (setup) playground.load(setup, "opening the link");
}
addEventListener("hashchange", openLink);

document.documentElement.classList.add("ready");
showHeader();
if (link) openLink();
else if (kept?.offer) playground.data.propose(kept.offer, true);
else if (kept?.lost) playground.data.refuse(`This browser did not keep \`${kept.lost}\`. Open it again.`);
else playground.update();
