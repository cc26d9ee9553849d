import { ask } from "../ui/Dialog";
import { Snippet } from "../ui/Snippet";

export function showSecret(title: string, name: string, secret: string): void {
  const text = (
    <>
      <p>Copy it now. It is not shown again.</p>
      <Snippet name={name} text={secret} />
    </>
  );
  void ask({ title, text });
}
