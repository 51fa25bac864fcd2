/**
 * Keeps the work and its history in the browser. Text is written at once, so that a reload loses no keystroke: for this
 * tab, and for the next to be opened. Files are too large for that, and go to IndexedDB by their ids.
 */
import { exampleData } from "./examples.ts";
import { History, type Step } from "./history.ts";
import { defaultReading, defaultSettings, type Source, withoutContent } from "./protocol.ts";
import { isExample, type Work } from "./work.ts";

const NAME = "thetahat-playground-1";
const FILES = "files";

export interface Kept {
  history: History<Work>;
  /** Pasted text that was yet to be read, or had been refused. */
  offer?: Source;
  /** The name of the data, if the browser did not keep it. */
  lost?: string;
}

interface Written {
  steps: Step<Work>[];
  at: number;
  offer?: Source;
  /** The pasted texts in use, by their ids. */
  texts: Record<string, string>;
}

const done = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database: Promise<IDBDatabase> | undefined;

/** Resolves once the transaction is committed, which is when a full disk shows. */
async function withFiles<T>(mode: IDBTransactionMode, ask: (files: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  if (!database) {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
    database = done(opening);
  }
  const transaction = (await database).transaction(FILES, mode);
  const request = ask(transaction.objectStore(FILES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Whether `act` went through. A browser may refuse any use of its storage, or have no room. */
async function succeeds(act: () => unknown): Promise<boolean> {
  try {
    await act();
    return true;
  } catch {
    return false;
  }
}

/** For each id whose content has been sent to the database, whether it was kept. */
const filed = new Map<string, Promise<boolean>>();
const STORAGES = ["sessionStorage", "localStorage"] as const;

/** If there is no room for the history, the present step is still kept. */
function write(storage: Storage, written: Written): void {
  try {
    storage.setItem(NAME, JSON.stringify(written, withoutContent));
  } catch {
    storage.setItem(NAME, JSON.stringify({ ...written, steps: [written.steps[written.at]], at: 0 }, withoutContent));
  }
}

/** Resolves to whether the present work was kept. */
export async function keep({ steps, at, present: { source } }: History<Work>, offer?: Source): Promise<boolean> {
  const own = isExample(source) ? undefined : source;
  if (own && !filed.has(own.id))
    filed.set(
      own.id,
      succeeds(() => withFiles("readwrite", (files) => files.put(own.content, own.id))),
    );
  const texts = [own, offer].flatMap((each) => (typeof each?.content === "string" ? [[each.id, each.content]] : []));
  const written: Written = { steps, at, offer, texts: Object.fromEntries(texts) };
  const writes = STORAGES.map((name) => succeeds(() => write(window[name], written)));
  return (await Promise.all([!own || own.id in written.texts || filed.get(own.id), ...writes])).every(Boolean);
}

/** Deletes the files that no step has, unless another tab is open, whose steps may. */
async function prune(): Promise<void> {
  await navigator.locks.request(NAME, { ifAvailable: true }, async (isAlone) => {
    if (!isAlone) return;
    const ids = await withFiles("readonly", (files) => files.getAllKeys());
    // A new tab starts from the work that was changed last, which may be that of a tab since closed.
    const texts = STORAGES.map((name) => window[name].getItem(NAME)).join();
    for (const id of ids) if (!texts.includes(id as string)) await withFiles("readwrite", (files) => files.delete(id));
  });
  navigator.locks.request(NAME, { mode: "shared" }, () => new Promise(() => {}));
}

async function read(): Promise<Kept | undefined> {
  const text = sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
  if (!text) return undefined;
  const { steps, at, offer, texts }: Written = JSON.parse(text);
  const contents = new Map<string, Source["content"] | undefined>([...exampleData, ...Object.entries(texts)]);
  for (const id of new Set(steps.flatMap(({ value }) => value.source?.id ?? []))) {
    const content = await withFiles("readonly", (files) => files.get(id)).catch(() => undefined);
    if (content === undefined) continue;
    filed.set(id, Promise.resolve(true));
    contents.set(id, content);
  }
  function filled(source?: Source): Source | undefined {
    const content = source && contents.get(source.id);
    if (!source || content === undefined) return undefined;
    return { ...source, content, reading: { ...defaultReading, ...source.reading } };
  }
  const restored = steps.map(({ label, value }) => ({
    label,
    value: { ...value, settings: { ...defaultSettings, ...value.settings }, source: filled(value.source) },
  }));
  const history = new History<Work>(restored, at);
  return { history, offer: filled(offer), lost: history.present.source ? undefined : steps[at].value.source?.name };
}

/** The page works without storage too, and says so when it first fails to keep something. */
export async function restore(): Promise<Kept | undefined> {
  const kept = await read().catch(() => undefined);
  await succeeds(prune);
  return kept;
}

const tabs = new BroadcastChannel(NAME);
const forgetTexts = (): Promise<boolean[]> =>
  Promise.all(STORAGES.map((name) => succeeds(() => window[name].removeItem(NAME))));

export async function forget(): Promise<void> {
  await Promise.all([forgetTexts(), succeeds(() => withFiles("readwrite", (files) => files.clear()))]);
  tabs.postMessage("forget");
}

/** Any other open tab has a copy of its own work, which goes too. */
export function whenForgotten(act: () => void): void {
  tabs.onmessage = () => forgetTexts().then(act);
}
