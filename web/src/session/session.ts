import { create } from "zustand";
import { api, body, Refusal, type Schemas } from "../api/client";

interface Session {
  isKnown: boolean;
  identity?: Schemas["Identity"];
  /** From a link. It has a name when it sets a new password. */
  invitation?: { secret: string; name: string | null };
  fault?: string;
}

export const useSession = create<Session>(() => ({ isKnown: false }));

export const ownName = (): string => useSession.getState().identity?.name ?? "";

export async function signIn(credentials: Schemas["SignIn"]): Promise<void> {
  const identity = await body(api.POST("/api/v1/session", { body: credentials }));
  useSession.setState({ identity, invitation: undefined, fault: undefined });
}

export async function signOut(): Promise<void> {
  await api.DELETE("/api/v1/session");
  location.reload();
}

/** Reloads to the sign-in form if the session has ended. An unreachable server leaves the session as it is. */
export async function checkSession(): Promise<void> {
  const isSignedIn = Boolean(useSession.getState().identity);
  try {
    useSession.setState({ identity: await body(api.GET("/api/v1/session")) });
  } catch (fault) {
    if (isSignedIn && fault instanceof Refusal && fault.problem.status === 401) location.reload();
  }
}

export async function startSession(): Promise<void> {
  const link = new URLSearchParams(location.hash.startsWith("#/") ? "" : location.hash.slice(1));
  const token = link.get("token");
  const secret = link.get("invitation");
  // A secret must not stay in the address bar or the history.
  if (token || secret) history.replaceState(null, "", location.pathname);
  if (secret) useSession.setState({ invitation: { secret, name: link.get("name") } });
  else if (token) await signIn({ token }).catch((fault: Error) => useSession.setState({ fault: fault.message }));
  else await checkSession();
  useSession.setState({ isKnown: true });
}
