// Hooks that keep a choice, and the field that is being typed in, on the same thing while the document changes.
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Follow } from "./Document";
import { useDocument, useDocumentState, useValue } from "./hooks";
import { asList, below, type Json, keysOf } from "./json";

/** The React key for whatever edits the value at `pointer`. A key made of the pointer would pass on to another value. */
export function useIdentity(pointer: string): string {
  const document = useDocument();
  return useDocumentState(() => document.identityOf(pointer));
}

/** The items of a list, each with its pointer and its React key. */
export function useItems(list: string): { at: string; key: string; value: Json }[] {
  const document = useDocument();
  const values = asList(useValue(list));
  const keys = useDocumentState(useShallow(() => values.map((_, index) => document.identityOf(below(list, index)))));
  return values.map((value, index) => ({ at: below(list, index), key: keys[index] as string, value }));
}

/** For state that holds pointers. After each change of the document, `update` must pass them through `follow`. */
export function useFollowing(update: (follow: Follow) => void): void {
  const document = useDocument();
  const listener = useEffectEvent(update);
  useEffect(() => document.onChange((follow) => listener(follow)), [document]);
}

/** The index of the chosen item of a list, or -1. With `isRequired` the first is chosen whenever no other is. */
export function useChosen(list: string, isRequired = false): [number, (index?: number) => void] {
  const document = useDocument();
  const [identity, setIdentity] = useState<string>();
  const { length } = asList(useValue(list));
  const index = useDocumentState(() => Number(keysOf((identity && document.pointerOf(identity)) ?? "").at(-1) ?? -1));
  function choose(next?: number): void {
    const isThere = next !== undefined && document.get(below(list, next)) !== undefined;
    setIdentity(isThere ? document.identityOf(below(list, next)) : undefined);
  }
  if (index >= 0 || !isRequired || length === 0) return [index, choose];
  choose(0);
  return [0, choose];
}

/**
 * For a choice such as a type, which drops the values that the new type has no use for. Choices in a row all start
 * from the value before the first, so that passing through other types with the arrow keys loses nothing. `usual`
 * stands for a value that is not there.
 */
export function useRetyping(at: string, usual: Json = {}): (retype: (original: Json) => Json) => void {
  const document = useDocument();
  const last = useRef<{ original: Json; made: Json }>(undefined);
  return (retype) => {
    const now = document.get(at) ?? usual;
    const isInRow = last.current && JSON.stringify(last.current.made) === JSON.stringify(now);
    const original = isInRow && last.current ? last.current.original : now;
    last.current = { original, made: retype(original) };
    document.set(at, last.current.made, `retype ${at}`);
  };
}
