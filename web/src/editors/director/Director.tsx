// The editor of plays.
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useState } from "react";
import type { Schemas } from "../../api/client";
import { useDocument, useValue, useVisit } from "../../document/hooks";
import { asList, asObject } from "../../document/json";
import { useFollowing } from "../../document/selection";
import { useProject } from "../../project/project";
import { SETTLING, useAsk, useRuntime } from "../../runtime/questions";
import { useLoad } from "../../ui/Loaded";
import { Split } from "../../ui/Split";
import { Inspector } from "./Inspector";
import { Log } from "./Log";
import { Session, SessionContext } from "./Session";
import { StageView } from "./StageView";
import { type Compiled, holderOf, readScript } from "./script";
import { Timeline } from "./Timeline";
import "./director.css";

export default function Director(): ReactNode {
  useRuntime();
  const document = useDocument();
  const [session] = useState(() => new Session(document));
  const play = useValue("");
  const seq = useProject((project) => project.seq);
  const ask = useAsk(asList(asObject(play).timeline).some((event) => asObject(event).weapon));
  const {
    value: compiled,
    fault,
    reload,
  } = useLoad<Compiled>(
    async () => ({
      play: document.get(""),
      performance: await ask<Schemas["Performance"]>({ route: "cues" }),
    }),
    [play, seq],
    SETTLING,
  );
  const script = useMemo(() => readScript(play, compiled), [play, compiled]);
  const performance = compiled?.performance;
  const visit = useVisit();
  useFollowing((follow) => session.set({ selection: follow(session.state.selection) ?? "" }));

  useEffect(() => {
    if (visit?.show) session.set({ selection: holderOf(visit.show) });
  }, [session, visit]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== " " || !(event.target as Element).matches("canvas, .timeline, .cue, .playhead, .actor-label"))
      return;
    event.preventDefault();
    session.toggle();
  }

  const side = (
    <Split name="the log" side="bottom" size={170} pane={<Log />}>
      <Inspector script={script} performance={performance} />
    </Split>
  );
  return (
    <SessionContext value={session}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls inside it */}
      <div className="fill" onKeyDown={onKeyDown}>
        <Split name="the play's inspector" side="right" size={290} pane={side}>
          <Split
            name="the timeline"
            side="bottom"
            size={Math.min(Math.round(innerHeight * 0.37), 340)}
            pane={<Timeline script={script} performance={performance} />}
          >
            <StageView performance={performance} fault={fault} retry={reload} />
          </Split>
        </Split>
      </div>
    </SessionContext>
  );
}
