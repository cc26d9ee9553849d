/** The keys of an event, spelled as in `Command.keys`: "Ctrl+Shift+S". The Command key counts as Ctrl. */
export function shortcutOf(event: KeyboardEvent): string {
  // With Alt, or in another script, the key gives another character than the Latin one on it.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, "");
  const keys = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", letter];
  return keys.filter(Boolean).join("+").replace("Ctrl+Shift+Z", "Ctrl+Y");
}
