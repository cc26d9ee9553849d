import { create } from "zustand";
import { api, body, isRefusal, Refusal, type Schemas } from "../api/client";
import { tell } from "../ui/attempt";

interface Session {
  isKnown: boolean;
  identity?: Schemas["Identity"];
  /** From a link. It has a name when it sets a new password. */
  invitation?: { secret: string; name: string | null };
  fault?: string;
  /** Why the invitation in the link is of no use. */
  linkFault?: string;
}

export const useSession = create<Session>(() => ({ isKnown: false }));

/** Where the tab keeps an invitation, so that its form survives a reload. */
const INVITATION_KEY = "backlot.invitation";

export const ownName = (): string => useSession.getState().identity?.name ?? "";

export async function signIn(credentials: Schemas["SignIn"]): Promise<void> {
  const identity = await body(api.POST("/api/v1/session", { body: credentials }));
  sessionStorage.removeItem(INVITATION_KEY);
  useSession.setState({ identity, invitation: undefined, fault: undefined, linkFault: undefined });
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

/** If the server can't be asked, the form is shown all the same. */
async function takeInvitation(secret: string, name: string | null): Promise<void> {
  const fault = await api.POST("/api/v1/session/invitation", { body: { invitation: secret } }).catch((each) => each);
  if (!isRefusal(fault, "bad-invitation")) return useSession.setState({ invitation: { secret, name } });
  sessionStorage.removeItem(INVITATION_KEY);
  await checkSession();
  useSession.setState({ linkFault: fault.message });
  if (ownName()) tell(fault.message, "info");
}

export async function startSession(): Promise<void> {
  // A link that is pasted into an open tab doesn't load the page.
  addEventListener("hashchange", () => /^#(invitation|token)=/.test(location.hash) && location.reload());
  const link = new URLSearchParams(location.hash.startsWith("#/") ? "" : location.hash.slice(1));
  const token = link.get("token");
  if (link.has("invitation")) sessionStorage.setItem(INVITATION_KEY, String(link));
  // A secret must not stay in the address bar or the history.
  if (token || link.has("invitation")) history.replaceState(null, "", location.pathname);
  const invited = new URLSearchParams(location.hash ? "" : (sessionStorage.getItem(INVITATION_KEY) ?? ""));
  const secret = invited.get("invitation");
  if (token) await signIn({ token }).catch((fault: Error) => useSession.setState({ fault: fault.message }));
  else if (secret) await takeInvitation(secret, invited.get("name"));
  else await checkSession();
  useSession.setState({ isKnown: true });
}
