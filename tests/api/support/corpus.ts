import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./folders";

const folder = resolve(process.env.BACKLOT_CORPUS ?? join(ROOT, "../shared/corpus"));

/** Real files from other projects are kept outside this one. Use `test.skipIf(!hasCorpus)`, which shows as skipped. */
export const hasCorpus = existsSync(folder);

/** The path of a file in the corpus, or of the corpus itself. */
export function corpus(path = "") {
  return join(folder, path);
}
