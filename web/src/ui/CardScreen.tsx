import type { ReactNode } from "react";
import icon from "./icon.svg";

/** The card of the screens that come before a project. */
export function CardScreen({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="card-screen">
      <div className="card-screen-body">
        <p className="brand">
          <img src={icon} alt="" /> Backlot
        </p>
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
