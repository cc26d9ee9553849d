import { type ReactNode, useState } from "react";
import { api, everyItem } from "../api/client";
import { inProject } from "../project/project";
import { Button } from "../ui/Button";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";

const ROUTE = "/api/v1/projects/{project}/proposals/{id}/comments";

/** By proposal. They outlast a look at another tab. */
const unsent = new Map<number, string>();

/** A proposal's comments, which are read again when `commentCount` changes. */
export function Comments({ id, commentCount }: { id: number; commentCount: number }): ReactNode {
  const load = useLoad(() => everyItem((query) => api.GET(ROUTE, inProject({ id }, query))), [id, commentCount]);
  const [text, setText] = useState(unsent.get(id) ?? "");
  const [isSending, setIsSending] = useState(false);
  function type(typed: string): void {
    unsent.set(id, typed);
    setText(typed);
  }
  async function send(): Promise<void> {
    setIsSending(true);
    await api.POST(ROUTE, { ...inProject({ id }), body: { text } }).finally(() => setIsSending(false));
    type("");
    load.reload();
  }
  return (
    <>
      <h2>Comments</h2>
      <Loaded load={load}>
        {(comments) =>
          comments.map((comment) => (
            <article key={comment.id} className="card">
              <p>
                <strong>{comment.author}</strong> <span className="dim">{when(comment.time)}</span>
              </p>
              <p className="written">{comment.text}</p>
            </article>
          ))
        }
      </Loaded>
      <textarea
        aria-label="Your comment"
        rows={3}
        readOnly={isSending}
        value={text}
        onChange={({ target }) => type(target.value)}
      />
      <div className="row">
        <Button disabled={isSending || !text.trim()} onClick={send}>
          Comment
        </Button>
      </div>
    </>
  );
}
