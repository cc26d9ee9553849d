// A body with a dot for each bone of a humanoid, coloured by what is known of it.
import type { ReactNode } from "react";
import type { BoneState, MappedBone } from "./humanoid";

const WIDTH = 264;
const HEIGHT = 246;
const MEANINGS: Record<BoneState, string> = { found: "Found", given: "Set", missing: "Missing", unused: "Optional" };

/** Half of the body, and its hand enlarged. */
const HALF = (
  <>
    <path d="M0 56 H30 L26 100 L27 138 H0Z" strokeWidth={6} />
    <path d="M34 65 L66 80 L100 98" fill="none" strokeWidth={16} />
    <path d="M16 138 L20 183 L22 226 L37 234" fill="none" strokeWidth={19} />
    <path d="M58 156 V188 M74 156 V204 M90 156 V204 M106 156 V204 M122 156 V204" strokeWidth={14} />
    <path d="M60 154 L78 138 H112 L122 154 V162 H60Z" strokeWidth={12} />
  </>
);

interface BodyDiagramProps {
  bones: MappedBone[];
  chosen?: string;
  onChoose: (bone: string) => void;
}

/** It is a shortcut for the mouse. The list of bones beside it does all the same by keyboard. */
export function BodyDiagram({ bones, chosen, onChoose }: BodyDiagramProps): ReactNode {
  return (
    <div className="body-diagram">
      <svg viewBox={`${-WIDTH / 2} 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="The body's bones">
        <g className="body">
          <ellipse cy={23} rx={21} ry={22} />
          <path d="M0 40 V58" strokeWidth={16} />
          {HALF}
          <g transform="scale(-1 1)">{HALF}</g>
        </g>
        <text x={-110} y={20}>
          Right
        </text>
        <text x={110} y={20}>
          Left
        </text>
        {bones.map(({ name, label, x, y, joint, state }) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: see above
          <circle
            key={name}
            className={`bone-${state} ${name === chosen ? "chosen" : ""}`}
            data-bone={name}
            cx={x}
            cy={y}
            r={5.5}
            onClick={() => onChoose(name)}
          >
            <title>{`${label}: ${joint ?? "none"}`}</title>
          </circle>
        ))}
      </svg>
      <ul className="row dim">
        {Object.entries(MEANINGS).map(([state, meaning]) => (
          <li key={state} className={`bone-${state}`}>
            {meaning}
          </li>
        ))}
      </ul>
    </div>
  );
}
