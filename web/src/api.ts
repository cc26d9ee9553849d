/** The server turned a request down. The message is its own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export async function call<Reply>(path: string, body?: unknown): Promise<Reply> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/v1/${path}`, body === undefined ? {} : post);
  const reply = await response.json();
  if (!response.ok) throw new Refusal(response.status, reply.detail);
  return reply;
}

/** Every page of a list. */
export async function list<Item>(path: string, cursor?: string): Promise<Item[]> {
  const page = await call<{ items: Item[]; next: string | null }>(
    `${path}?${new URLSearchParams({ limit: "1000", ...(cursor && { cursor }) })}`,
  );
  return page.next ? [...page.items, ...(await list<Item>(path, page.next))] : page.items;
}
