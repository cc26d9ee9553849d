import { Circle, Pause, Play, Repeat, SkipBack, Square, Volume2, VolumeX } from "lucide-react";
import type { ReactNode } from "react";
import { record } from "../../player/record";
import { stemOf } from "../../project/paths";
import { Button } from "../../ui/Button";
import { saveAs } from "../../ui/save-as";
import { clock } from "./layout";
import { type Session, useSession, useSessionState } from "./Session";

async function recordVideo(session: Session): Promise<void> {
  if (!session.controller) return;
  session.set({ isRecording: true });
  // The stage does this too, but only after the first frames.
  session.controller.takesCamera = true;
  try {
    saveAs(`${stemOf(session.document.path)}.webm`, await record(session.controller));
  } finally {
    session.set({ isRecording: false });
  }
}

function Time({ duration }: { duration: number }): ReactNode {
  const time = useSessionState((state) => state.time);
  return (
    <span className="figure transport-time" role="timer">
      <strong>{clock(time)}</strong> <span className="dim">/ {clock(duration)}</span>
    </span>
  );
}

export function Transport({ duration, children }: { duration: number; children: ReactNode }): ReactNode {
  const session = useSession();
  const isPlaying = useSessionState((state) => state.isPlaying);
  const isRecording = useSessionState((state) => state.isRecording);
  const canPlay = useSessionState((state) => state.isReady) && duration > 0;
  const loops = useSessionState((state) => state.loops);
  const isMuted = useSessionState((state) => state.isMuted);
  return (
    <div className="toolbar">
      <Button icon={SkipBack} label="To the start" disabled={isRecording} onClick={() => session.seek(0)} />
      <Button
        icon={isPlaying ? Pause : Play}
        title="Space"
        style={{ width: 76 }}
        disabled={isRecording || !(canPlay || isPlaying)}
        onClick={() => session.toggle()}
      >
        {isPlaying ? "Pause" : "Play"}
      </Button>
      <Button icon={Repeat} label="Loop" aria-pressed={loops} onClick={() => session.set({ loops: !loops })} />
      <Button
        icon={isMuted ? VolumeX : Volume2}
        label="Mute"
        aria-pressed={isMuted}
        onClick={() => session.set({ isMuted: !isMuted })}
      />
      <Time duration={duration} />
      <span className="grow" />
      {children}
      <Button
        icon={isRecording ? Square : Circle}
        look={isRecording ? "danger" : undefined}
        title="Plays from the start, and saves a WebM video"
        disabled={!canPlay && !isRecording}
        onClick={() => (isRecording ? session.controller?.pause() : recordVideo(session))}
      >
        {isRecording ? "Stop and save" : "Record"}
      </Button>
    </div>
  );
}
