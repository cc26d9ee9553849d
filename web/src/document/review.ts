import { readText } from "../project/project";
import type { Version } from "../project/versions";
import { asObject, type JsonObject, parse } from "./json";

/** What a kind's review is given. It shows what a change to one document does, which its text can't. */
export interface ReviewProps {
  path: string;
  /** Either may lack the document. */
  before: Version;
  after: Version;
}

/** It is empty when the version lacks the document, or that is not JSON. */
export async function readValue(version: Version, path: string): Promise<Readonly<JsonObject>> {
  const file = version.get(path);
  return asObject(file?.place && parse(file.text ?? (await readText(path, file.place, file.kind)), file.kind));
}
