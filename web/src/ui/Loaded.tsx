import { CircleX } from "lucide-react";
import { Component, type DependencyList, type ReactNode, Suspense, useEffect, useState } from "react";
import { useConnection } from "../api/live";
import { messageOf } from "./attempt";
import { Button } from "./Button";
import { Empty } from "./Notice";

export interface Load<Value> {
  /** The newest that was loaded. It stays while the next one loads, and when that fails. */
  value?: Value;
  fault?: string;
  reload: () => void;
}

/** Calls `retry` when the server comes back while `hasFailed`. */
export function useRetry(hasFailed: boolean, retry: () => void): void {
  useEffect(
    () => (hasFailed ? useConnection.subscribe(({ id }, before) => id && id !== before.id && retry()) : undefined),
    [hasFailed, retry],
  );
}

/** Loads again whenever `inputs` change, after they have been still for `delay` milliseconds, and as useRetry() says. */
export function useLoad<Value>(load: () => Promise<Value>, inputs: DependencyList, delay = 0): Load<Value> {
  const [result, setResult] = useState<{ value?: Value; fault?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(
      () =>
        load().then(
          (value) => isCurrent && setResult({ value }),
          (fault) => isCurrent && setResult(({ value }) => ({ value, fault: messageOf(fault) })),
        ),
      result.value === undefined ? 0 : delay,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [...inputs, round]);
  const reload = (): void => setRound((last) => last + 1);
  useRetry(result.fault !== undefined, reload);
  return { ...result, reload };
}

export const Loading = (): ReactNode => <p className="empty dim">Loading…</p>;

function Failed({ fault, retry }: { fault: string; retry: () => void }): ReactNode {
  return (
    <Empty icon={CircleX} title="This can't be shown" actions={<Button onClick={retry}>Try again</Button>}>
      {fault}
    </Empty>
  );
}

export function Loaded<Value>({
  load,
  children,
}: {
  load: Load<Value>;
  children: (value: Value) => ReactNode;
}): ReactNode {
  if (load.fault) return <Failed fault={load.fault} retry={load.reload} />;
  return load.value === undefined ? <Loading /> : children(load.value);
}

/** Waits for code that loads on demand, and keeps a fault in it from taking down the rest of the page. */
export class Boundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(fault: unknown): { fault: string } {
    return { fault: messageOf(fault) };
  }

  override render(): ReactNode {
    if (this.state.fault) return <Failed fault={this.state.fault} retry={() => location.reload()} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
