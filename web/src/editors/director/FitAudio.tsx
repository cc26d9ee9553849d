import type { ReactNode } from "react";
import { asNumber } from "../../document/json";
import type { Performance } from "../../player/performance";
import { Button } from "../../ui/Button";
import { round } from "../../ui/format";
import { useSession, useSessionState } from "./Session";
import type { Block } from "./script";

/** Offered while a line ends before its audio does. Only the browser can measure audio that is not WAV. */
export function FitAudio({ block, performance }: { block: Block; performance?: Performance }): ReactNode {
  const session = useSession();
  const path = performance?.files.find(({ role, name }) => role === "audio" && name === block.audio)?.path;
  const length = useSessionState(({ loudness }) => loudness.get(path ?? "")?.loudness.keys.at(-1)?.[0]) ?? 0;
  const wanted = round(length - asNumber(block.item.offset), 2);
  if (wanted < block.duration + 0.1) return null;
  return (
    <Button onClick={() => session.document.set(`${block.pointer}/duration`, wanted)}>
      Lengthen to the audio's {wanted} s
    </Button>
  );
}
