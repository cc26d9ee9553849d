import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./Button";
import { Form, type FormProps } from "./Form";

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="veil" />
        <Radix.Content className={`dialog ${isWide ? "wide" : ""}`} aria-describedby={undefined}>
          <Radix.Title>{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface Question extends Partial<Omit<FormProps, "children">> {
  title: string;
  text?: ReactNode;
  isWide?: boolean;
}

const useQuestions = create<{ id: number; question: Question; answer: (isDone: boolean) => void }[]>(() => []);
let lastId = 0;

/** Shows a dialog. Resolves to whether the user went ahead and `submit` succeeded. With no `action` it is a notice. */
export function ask(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const id = ++lastId;
    const answer = (isDone: boolean): void => {
      useQuestions.setState((open) => open.filter((each) => each.id !== id), true);
      resolve(isDone);
    };
    useQuestions.setState((open) => [...open, { id, question, answer }], true);
  });
}

// A link in a dialog leads away from it.
addEventListener("hashchange", () => {
  for (const { answer } of useQuestions.getState()) answer(false);
});

export function Dialogs(): ReactNode {
  return useQuestions().map(({ id, question: { title, text, isWide, action, submit, ...form }, answer }) => (
    <Dialog key={id} title={title} isWide={isWide} onClose={() => answer(false)}>
      {text && <div className="stack">{text}</div>}
      <Form
        {...form}
        action={action ?? "Close"}
        submit={async (values) => {
          await submit?.(values);
          answer(true);
        }}
      >
        {action && <Button onClick={() => answer(false)}>Cancel</Button>}
      </Form>
    </Dialog>
  ));
}
