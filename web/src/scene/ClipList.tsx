// The project's clips, to search, choose and drag.
import { Fragment, type ReactNode, useState } from "react";
import { startClipDrag } from "../project/clip-drags";
import { count, round } from "../ui/format";
import { matcher } from "../ui/search";
import { type ClipPlace, isSameClip, type ListedClip } from "./clips";
import { useProjectClips } from "./project-clips";

const MOST_SHOWN = 400;

export function ClipList({
  chosen,
  onChoose,
}: {
  chosen?: ClipPlace;
  onChoose: (clip: ListedClip) => void;
}): ReactNode {
  const [search, setSearch] = useState("");
  const { clips, waiting } = useProjectClips();
  const matches = matcher(search);
  const found = clips.filter(({ path, name }) => matches(`${path} ${name}`));
  return (
    <>
      <div className="toolbar">
        <input
          className="grow"
          type="search"
          aria-label="Search clips"
          placeholder="Search clips"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <section className="scroll clip-list" aria-label="Clips of the project">
        {found.slice(0, MOST_SHOWN).map((clip, at) => (
          <Fragment key={`${clip.path}#${clip.index}`}>
            {found[at - 1]?.path !== clip.path && (
              <h2 className="clip dim" title={clip.path}>
                {clip.path}
              </h2>
            )}
            <button
              type="button"
              className="choice"
              title={clip.reference}
              aria-current={isSameClip(clip, chosen)}
              draggable
              onDragStart={(event) => startClipDrag(event, clip)}
              onClick={() => onChoose(clip)}
            >
              <span className="clip grow">{clip.name}</span>
              <span className="dim figure">{round(clip.length, 2)} s</span>
            </button>
          </Fragment>
        ))}
        <p className="dim padded" role="status">
          {waiting > 0
            ? `Reading ${count(waiting, "file")}…`
            : found.length > MOST_SHOWN
              ? `Search to see the other ${found.length - MOST_SHOWN}.`
              : clips.length === 0
                ? "The project has no clips. Import glTF, VRMA, FBX or BVH files."
                : found.length === 0 && "No clip matches."}
        </p>
      </section>
    </>
  );
}
