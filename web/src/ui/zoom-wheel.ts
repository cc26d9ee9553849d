import { type RefObject, useEffect } from "react";

/** Listens for Ctrl+wheel. React's own listener is passive, and could not keep the page from zooming. */
export function useZoomWheel(box: RefObject<HTMLElement | null>, zoom: (event: WheelEvent) => void): void {
  useEffect(() => {
    function onWheel(event: WheelEvent): void {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(event);
    }
    const element = box.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  });
}
