// Why a transition fired or did not, with the value of each part of its condition.

import { Check, CircleDot, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import type { Transition } from "../graph/graph";
import { useEditor } from "../graph/view";
import { nameOf } from "../project/paths";
import { Button } from "../ui/Button";
import type { Load } from "../ui/Loaded";
import { Section } from "../ui/Section";
import { Sentence } from "../ui/Sentence";
import { indexAt } from "./frames";
import { useDebugger, useSession, useStillStep, useWhy } from "./hooks";

type Answer = Schemas["Answer"];

const spell = (value: number | boolean | null): string =>
  typeof value === "number" ? String(Number(value.toPrecision(6))) : String(value ?? "not finite");

function Terms({ condition }: { condition?: Schemas["ExplainedCondition"] }): ReactNode {
  const terms = [
    ...new Map(
      condition?.terms.toSorted((a, b) => Number(a.decisive) - Number(b.decisive)).map((term) => [term.text, term]),
    ).values(),
  ];
  if (terms.length === 0) return null;
  return (
    <dl className="terms">
      {terms
        .toSorted((a, b) => a.start - b.start || b.end - a.end)
        .map(({ text, value, decisive }) => (
          <div key={text} className={decisive ? "decisive" : "dim"}>
            <dt>
              <code>{text}</code>
            </dt>
            <dd className={typeof value === "boolean" && decisive ? (condition?.value ? "good" : "error") : ""}>
              <code>{spell(value)}</code>
            </dd>
          </div>
        ))}
    </dl>
  );
}

const OUTCOMES = {
  taken: { icon: Check, tone: "good", word: "Taken" },
  blocked: { icon: X, tone: "error", word: "Blocked" },
  current: { icon: CircleDot, tone: "info", word: "Current" },
};

function Verdict({ answer, hasTerms = true }: { answer: Answer; hasTerms?: boolean }): ReactNode {
  const editor = useEditor();
  const { from, to, way, transition, outcome, sentence } = answer;
  const { icon: Icon, tone, word } = OUTCOMES[outcome] ?? OUTCOMES.blocked;
  const title =
    way === "transition" && from ? `${nameOf(from)} → ${nameOf(to)}` : `${way ? "any → " : ""}${nameOf(to ?? "")}`;
  return (
    <div className={`verdict ${tone}`}>
      <button
        type="button"
        className="row"
        onClick={() => (way === "transition" && from ? editor.revealPath(from, transition) : editor.revealPath(to))}
      >
        <Icon aria-hidden /> <strong>{word}</strong> <span className="clip">{title}</span>
      </button>
      <p>
        <Sentence text={sentence ?? ""} />
      </p>
      {hasTerms && <Terms condition={answer.condition} />}
      {hasTerms && <Terms condition={answer.stateCondition} />}
    </div>
  );
}

const MOST_SHOWN = 60;

function Answers({
  title,
  why,
  pick,
  none,
  children,
}: {
  title: string;
  why: Load<Schemas["WhyNot"] | undefined>;
  pick?: (answer: Answer) => boolean;
  none: string;
  children?: ReactNode;
}): ReactNode {
  const isStill = useStillStep() !== undefined;
  const version = useDebugger(({ showsWhatIf, whatIf }) =>
    whatIf?.frames ? (showsWhatIf ? ", if edited" : ", as it ran") : "",
  );
  const answers = why.value?.answers.filter(pick ?? Boolean) ?? [];
  const when = why.value && <span className="dim figure">{isStill ? `step ${why.value.step}${version}` : "live"}</span>;
  return (
    <Section title={title} actions={when}>
      {why.fault ? (
        <p className="dim">{why.fault}</p>
      ) : (
        answers
          .slice(0, MOST_SHOWN)
          .map((answer) => (
            <Verdict
              key={`${answer.from} ${answer.to} ${answer.way} ${answer.transition}`}
              answer={answer}
              hasTerms={answers.length < 12}
            />
          ))
      )}
      {answers.length > MOST_SHOWN && (
        <p className="dim">And {answers.length - MOST_SHOWN} more. Select a state to ask about it.</p>
      )}
      {!why.fault && answers.length === 0 && (
        <p className="dim">{why.value ? none : "There is no frame to ask about yet."}</p>
      )}
      {children}
    </Section>
  );
}

export function WhyPanel(): ReactNode {
  return (
    <Answers
      title="Ways out of the current states"
      why={useWhy(undefined, true)}
      none="Nothing leads out of the current states."
    />
  );
}

/** Shown only for a paused or held frame, so that the fields below it don't jump about. */
export function WhyState({ path }: { path: string }): ReactNode {
  const why = useWhy(path, false);
  return useStillStep() !== undefined && <Answers title="Ways in" why={why} none="Nothing leads here." />;
}

export function WhyTransition({ way: { from, to, index } }: { way: Transition }): ReactNode {
  const session = useSession();
  const why = useWhy(to?.path, to !== undefined);
  const isElsewhere = useDebugger(({ activity, frame }) => frame !== undefined && !activity.has(from.path));
  const lastThere = (): number | undefined => {
    const { frames, cursor = Infinity } = session.state;
    const isThere = ({ active }: (typeof frames)[number]): boolean =>
      active.some(({ path, weight }) => weight > 0.99 && `${path}/`.startsWith(`${from.path}/`));
    return (frames.slice(0, indexAt(frames, cursor)).findLast(isThere) ?? frames.find(isThere))?.step;
  };
  const isOwn = (answer: Answer): boolean => answer.from === from.path && answer.transition === index;
  const hasOwn = why.value?.answers.some(isOwn);
  const step = isElsewhere ? lastThere() : undefined;
  return (
    <Answers
      title="Why not?"
      why={why}
      pick={(answer) => (hasOwn ? isOwn(answer) : false)}
      none={
        isElsewhere
          ? `The character is not in ${from.name}.`
          : "Its machine did not weigh this transition in this step."
      }
    >
      {step !== undefined && <Button onClick={() => session.seek(step)}>Go to when it was in {from.name}</Button>}
    </Answers>
  );
}
