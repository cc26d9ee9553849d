// The project's clips with a small preview, for a narrow pane beside the slots that they go into.
import { type ReactNode, useState } from "react";
import { Split } from "../ui/Split";
import { CharacterField } from "./CharacterField";
import { ClipList } from "./ClipList";
import { ClipPreview } from "./ClipPreview";
import type { ClipPlace, ListedClip } from "./clips";

interface ClipBrowserProps {
  /** The character to start with. With none, a clip is shown on its own rig. */
  rig: string;
  onChoose: (clip: ListedClip) => void;
}

export default function ClipBrowser({ rig, onChoose }: ClipBrowserProps): ReactNode {
  const [picked, setPicked] = useState("");
  const [place, setPlace] = useState<ClipPlace>();
  const character = picked || rig || place?.path || "";
  return (
    <Split
      name="the clip's preview"
      side="top"
      size={Math.round(innerHeight * 0.21)}
      pane={
        <ClipPreview
          character={character}
          place={place}
          onPlace={setPlace}
          controls={<CharacterField path={character} onChange={setPicked} />}
        />
      }
    >
      <ClipList
        chosen={place}
        onChoose={(clip) => {
          setPlace(clip);
          onChoose(clip);
        }}
      />
    </Split>
  );
}
