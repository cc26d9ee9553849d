import { CircleCheck, CircleX, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info, good: CircleCheck };
export type Tone = keyof typeof ICONS;

export function ToneIcon({ tone }: { tone: Tone }): ReactNode {
  const Icon = ICONS[tone];
  return <Icon className={tone} role="img" aria-label={tone} />;
}

/** A strip across a panel. */
export function Notice({
  tone,
  children,
  actions,
}: {
  tone: Tone;
  children: ReactNode;
  actions?: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`} role="status">
      <ToneIcon tone={tone} />
      <span>{children}</span>
      {actions}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

/** Stands where there is nothing to show, and says why and what to do. */
export function Empty({ icon: Icon, title, children, actions }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon aria-hidden />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
