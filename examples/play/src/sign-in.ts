/**
 * Takes `#token=` from the address, and signs the browser in with it as the editor does. A game's token can't sign in,
 * so that is given back for the link to send. A browser that is signed in needs no token.
 */
export async function signIn(): Promise<string | undefined> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) {
    if ((await fetch("/api/v1/session")).status !== 401) return undefined;
    throw new Error("Sign in to the editor first, or open the game's link that `make run` prints.");
  }
  // A secret must not stay in the address bar or the history.
  history.replaceState(null, "", location.pathname + location.search);
  const reply = await fetch("/api/v1/session", { method: "POST", body: JSON.stringify({ token }) });
  return reply.ok ? undefined : token;
}
