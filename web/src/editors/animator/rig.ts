import { createContext, use } from "react";

/** The model that is posed. In a sub-graph that is the outermost graph's. */
export const RigContext = createContext("");
export const useRigPath = (): string => use(RigContext);
