/** Stores a text in the browser. Returns false when there is no room, as unsaved work can take all of it. */
export function remember(key: string, text: string): boolean {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
