import type { ReactNode } from "react";

/** A titled group in a side panel. */
export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="section">
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </div>
  );
}

interface PageProps {
  title: string;
  text?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A tab that is read from top to bottom. */
export function Page({ title, text, actions, children }: PageProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="scroll" aria-label={title} tabIndex={0}>
      <div className="page">
        <div className="row">
          <div className="grow">
            <h1>{title}</h1>
            {text && <p className="dim">{text}</p>}
          </div>
          {actions}
        </div>
        {children}
      </div>
    </section>
  );
}
