import { StateEffect, StateField } from "@codemirror/state";
import type { Known } from "@thetahat/service";

export const learn = StateEffect.define<Partial<Known>>();

/** What the editor knows beyond its text. */
export const names = StateField.define<Known>({
  create: () => ({ words: [], columns: [], parameters: [] }),
  update(known, { effects }) {
    const news = effects.find((effect) => effect.is(learn));
    return news ? { ...known, ...news.value } : known;
  },
});
