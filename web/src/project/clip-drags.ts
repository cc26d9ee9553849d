// A clip on its way from a list to a slot. It is apart from the 3D code, which a place to drop it doesn't need.
import { type DragEvent, type HTMLAttributes, useState } from "react";

export interface DraggedClip {
  name: string;
  /** As a document names it. */
  reference: string;
}

const TYPE = "application/x-backlot-clip";

export function startClipDrag({ dataTransfer }: DragEvent, { name, reference }: DraggedClip): void {
  dataTransfer.setData(TYPE, JSON.stringify({ name, reference }));
  dataTransfer.setData("text/plain", reference);
  dataTransfer.effectAllowed = "copy";
}

/** The properties of an element that takes clips. It has `data-dropping` while one is over it. */
export function useClipDrop(take: (clip: DraggedClip) => void): HTMLAttributes<HTMLElement> {
  const [isOver, setIsOver] = useState(false);
  const onClip = (act: (event: DragEvent) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes(TYPE)) return;
    event.preventDefault();
    event.stopPropagation();
    act(event);
  };
  return {
    ...(isOver && { "data-dropping": "" }),
    onDragOver: onClip(() => setIsOver(true)),
    onDragLeave: () => setIsOver(false),
    onDrop: onClip(({ dataTransfer }) => {
      setIsOver(false);
      take(JSON.parse(dataTransfer.getData(TYPE)));
    }),
  };
}
