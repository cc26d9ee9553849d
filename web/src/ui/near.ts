import { type RefObject, useEffect, useRef, useState } from "react";

/** Whether the element that is given the ref is in sight, or nearly so. */
export function useIsNear(): [RefObject<HTMLDivElement | null>, boolean] {
  const element = useRef<HTMLDivElement>(null);
  const [isNear, setIsNear] = useState(false);
  useEffect(() => {
    const options = { root: element.current?.closest(".scroll"), rootMargin: "200px" };
    const observer = new IntersectionObserver((entries) => setIsNear(entries.at(-1)?.isIntersecting ?? false), options);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, isNear];
}
