import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { tell } from "./attempt";
import { Button } from "./Button";

export async function copyText(text: string): Promise<void> {
  // The clipboard's interface is missing on a plain http address other than localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const put = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    document.execCommand("copy");
  }
  tell("Copied.");
}

/** Text to copy. */
export function Snippet({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <div className="snippet">
      <pre>{text}</pre>
      <Button icon={Copy} label={`Copy ${name}`} onClick={() => copyText(text)} />
    </div>
  );
}
