import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dismiss, useToasts } from "./attempt";
import { Button } from "./Button";
import { ToneIcon } from "./Notice";

export function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Messages" aria-live="polite">
      {useToasts().map((toast) => (
        <div className="toast" key={toast.text}>
          <ToneIcon tone={toast.tone} />
          <span className="grow">{toast.text}</span>
          <Button icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </section>
  );
}
