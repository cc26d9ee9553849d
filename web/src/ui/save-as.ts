/** Has the browser download a blob, or what an address of this server gives. */
export function saveAs(name: string, content: Blob | string): void {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  if (href !== content) setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
