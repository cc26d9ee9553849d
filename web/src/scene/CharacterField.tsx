import type { ReactNode } from "react";
import { isModel } from "../project/paths";
import { usePaths } from "../project/project";

/** Picks the model on which clips are shown. */
export function CharacterField({ path, onChange }: { path: string; onChange: (path: string) => void }): ReactNode {
  const models = usePaths(isModel);
  return (
    <label className="row grow">
      <span className="dim">Play on</span>
      <select className="grow" style={{ width: 0 }} value={path} onChange={({ target }) => onChange(target.value)}>
        {[...new Set([...models, path])].map((model) => (
          <option key={model} value={model}>
            {model || "Choose…"}
          </option>
        ))}
      </select>
    </label>
  );
}
