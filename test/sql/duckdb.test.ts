import { awkwardNames, comparisons } from "./comparisons.ts";
import { scratchFolder } from "./support.ts";

const { seeded } = scratchFolder();
comparisons(seeded);
awkwardNames(seeded);
