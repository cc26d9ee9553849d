import { Eraser } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Cue } from "../../player/performance";
import { nameOf } from "../../project/paths";
import { Button } from "../../ui/Button";
import { ToneIcon } from "../../ui/Notice";
import { Section } from "../../ui/Section";
import { LOOKS } from "./commands";
import { clock } from "./layout";
import { useSession, useSessionState } from "./Session";

const Entry = memo(function Entry({ cue }: { cue: Cue }): ReactNode {
  const { noun, icon: Icon } = LOOKS[cue.action];
  const detail = cue.text ?? cue.expression ?? cue.weapon?.name ?? (nameOf(cue.clip ?? cue.audio ?? "") || noun);
  return (
    <li className={`row cue-${cue.action}`}>
      <span className="dim figure">{clock(cue.start)}</span>
      <Icon role="img" aria-label={noun} />
      <span className="clip" title={detail}>
        {cue.action !== "camera" && <strong>{cue.actor}</strong>} {detail}
      </span>
    </li>
  );
});

/** The cues that playing has reached, newest first, and what could not be shown. */
export function Log(): ReactNode {
  const session = useSession();
  const log = useSessionState((state) => state.log);
  const notices = useSessionState((state) => state.notices);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="scroll director-side director-log" aria-label="Log" tabIndex={0}>
      <Section
        title="Log"
        actions={
          <Button
            icon={Eraser}
            label="Clear the log"
            disabled={log.length === 0}
            onClick={() => session.set({ log: [] })}
          />
        }
      >
        <ul>
          {log.map(({ id, cue }) => (
            <Entry key={id} cue={cue} />
          ))}
        </ul>
        <ul className="findings">
          {notices.slice(0, 200).map((notice) => (
            <li key={notice}>
              <ToneIcon tone="warning" /> {notice}
            </li>
          ))}
        </ul>
        {log.length + notices.length === 0 && <p className="dim">Cues are listed here as they play.</p>}
      </Section>
    </section>
  );
}
