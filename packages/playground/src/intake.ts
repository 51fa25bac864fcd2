/** The ways in which files and text come to the page from outside a field. */
import { byId } from "./dom.ts";

/** A text box cannot lay out more in reasonable time. */
const MOST_IN_BOX = 200_000;

/** Text stays text, so that it can be edited, unless there is too much of it. */
export const contentOf = (text: string): string | Blob => (text.length > MOST_IN_BOX ? new Blob([text]) : text);

export function listenForData(takeFile: (file: File) => Promise<void>, takeText: (text: string) => void): void {
  async function takeFiles(files: Iterable<File>): Promise<void> {
    for (const file of [...files]) await takeFile(file);
  }
  const chooser = byId<HTMLInputElement>("file");
  const takeChosen = (): void => {
    takeFiles(chooser.files ?? []);
    // So that the same file can be chosen again once it has been edited.
    chooser.value = "";
  };
  chooser.addEventListener("change", takeChosen);
  // One may have been chosen while the stored work was loading.
  takeChosen();
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const inField = event.target instanceof Element && event.target.closest("input, textarea, .cm-editor");
    if (inField && !(inField === byId("paste") && text.length > MOST_IN_BOX)) return;
    event.preventDefault();
    if (text) takeText(text);
    else takeFiles(event.clipboardData?.files ?? []);
  });
  // Caught on the way down, before the editor can take a data file for text.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") takeFiles(event.dataTransfer.files);
    };
    document.addEventListener(type, handle, { capture: true });
  }
}
