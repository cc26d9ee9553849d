// What main and the channels require. The server enforces it; the page only shows the way round.
import { create } from "zustand";
import { api, body, type Schemas } from "../api/client";
import { inProject } from "./project";

export const useProtection = create<Schemas["Protection"]>(() => ({
  proposals: false,
  approvals: 0,
  checks: false,
  channels: {},
}));

export async function loadProtection(): Promise<Schemas["Protection"]> {
  useProtection.setState(await body(api.GET("/api/v1/projects/{project}/protection", inProject())));
  return useProtection.getState();
}
