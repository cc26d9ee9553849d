import { createContext, use } from "react";

export const VisibleContext = createContext(true);

/** False while the component's tab is behind another, when it should not draw or play. */
export const useIsVisible = (): boolean => use(VisibleContext);
