// What a proposal does: each file's changes in words with its kind's own review, and what the checks found.
import { type ReactNode, useRef, useState } from "react";
import { api, body, type Schemas } from "../api/client";
import { KINDS } from "../editors/kinds";
import { FileLink } from "../files/FileLink";
import { isModel, sidePathOf } from "../project/paths";
import { inProject } from "../project/project";
import { readMainAt, type Version, withChanges } from "../project/versions";
import { MAIN } from "../session/route";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Boundary } from "../ui/Loaded";
import { ToneIcon } from "../ui/Notice";
import { useIsNear } from "../ui/near";
import { Sentence } from "../ui/Sentence";
import { Table } from "../ui/Table";
import { FileDiffs } from "./Differences";

export type Review = Schemas["ProposalChanges"] & {
  id: number;
  /** Of the commit `head`. */
  seq: number;
  /** How many files main has changed in ways that the branch lacks. */
  behind: number;
  before: Version;
  after: Version;
  /** The documents that stay as they are, while their side file or their model changes. */
  affected: string[];
};

/** Each costs a request. */
const MOST_MODELS = 50;

async function findAffected({ files }: Schemas["ProposalChanges"], after: Version): Promise<string[]> {
  const changed = new Set(files.map(({ path }) => path));
  const models = files.filter(({ path }) => isModel(path)).slice(0, MOST_MODELS);
  const query = { branch: MAIN, known: undefined };
  const uses = await Promise.all(
    models.map(({ path }) =>
      body(api.GET("/api/v1/projects/{project}/references/{path}", inProject({ path }, query))).then(
        ({ usedBy }) => usedBy.filter(({ pointer }) => pointer === "/modelAssetId").map((user) => user.path),
        () => [],
      ),
    ),
  );
  const users = new Set(uses.flat());
  return [...after.values()]
    .filter(({ path, kind }) => kind && KINDS[kind].review && (users.has(path) || changed.has(sidePathOf(path))))
    .flatMap(({ path }) => (changed.has(path) ? [] : path));
}

const readChanges = (id: number, cursor?: string): Promise<Schemas["ProposalChanges"]> =>
  body(api.GET("/api/v1/projects/{project}/proposals/{id}/changes", inProject({ id }, { cursor, limit: 200 })));

export async function readReview({ id, branch, state, seq: merged }: Schemas["Proposal"]): Promise<Review> {
  const changes = await readChanges(id);
  const seq = Number.parseInt(changes.head, 10);
  const [before, distance] = await Promise.all([
    readMainAt(changes.base),
    state === "open" ? body(api.GET("/api/v1/projects/{project}/branches/{branch}", inProject({ branch }))) : undefined,
  ]);
  const after = withChanges(before, changes.files, merged ? { branch: MAIN, at: merged } : { branch, at: seq });
  return {
    ...changes,
    id,
    seq,
    behind: distance?.behind ?? 0,
    before,
    after,
    affected: await findAffected(changes, after),
  };
}

/** A review loads and computes much, so it waits until it is scrolled to. */
function KindReview({ path, review: { before, after } }: { path: string; review: Review }): ReactNode {
  const [element, isNear] = useIsNear();
  const wasNear = useRef(false);
  wasNear.current ||= isNear;
  const { kind } = after.get(path) ?? before.get(path) ?? {};
  const View = kind && KINDS[kind].review;
  return (
    View && (
      <div ref={element} className="stack kind-review">
        <Boundary>{wasNear.current && <View {...{ path, before, after }} />}</Boundary>
      </div>
    )
  );
}

const describe = (value: unknown): string => JSON.stringify(value)?.slice(0, 80) ?? "not there";

/** Its links lead to the files on `branch`. */
export function ProposedChanges({ review, branch }: { review: Review; branch: string }): ReactNode {
  const [{ items, next }, setShown] = useState({ items: review.items, next: review.next });
  async function showMore(): Promise<void> {
    const page = await readChanges(review.id, next ?? undefined);
    if (page.head !== review.head || page.base !== review.base)
      throw new Error("There are new commits. Compare again.");
    setShown({ items: [...items, ...page.items], next: page.next });
  }
  // A recording is shown with the checks, if it plays differently.
  const hasView = ({ kind }: Schemas["FileDiff"]): boolean =>
    Boolean(kind && kind !== "recordings" && KINDS[kind].review);
  return (
    <>
      <h2>Changes</h2>
      <Table
        label="Conflicts"
        items={review.conflicts}
        keyOf={({ id }) => id}
        columns={{
          conflict: ({ path, label }) => [path, label].filter(Boolean).join(": "),
          "on the branch": ({ mine }) => describe(mine),
          "on main": ({ theirs }) => describe(theirs),
        }}
        empty={null}
      />
      {(items.length > 0 || review.conflicts.length === 0) && (
        <FileDiffs
          items={items}
          branch={branch}
          below={(file) => hasView(file) && <KindReview path={file.path} review={review} />}
        />
      )}
      {next && <Button onClick={showMore}>Show more of the {count(review.files.length, "file")}</Button>}
      {review.affected.map((path) => (
        <div key={path} className="card">
          <div className="row">
            <FileLink path={path} branch={branch} /> <span className="dim">uses a file that changes</span>
          </div>
          <KindReview path={path} review={review} />
        </div>
      ))}
    </>
  );
}

const OUTCOMES: Record<Schemas["ChangedRecording"]["outcome"], [tone: string, text: string]> = {
  fails: ["error", "fails"],
  accepted: ["info", "accepted on the branch"],
  deleted: ["warning", "deleted on the branch"],
  "still-fails": ["warning", "fails on main too"],
};

export function Findings({ checks, review }: { checks: Schemas["ProposalChecks"]; review: Review }): ReactNode {
  const { recordings, diagnostics } = checks;
  return (
    <>
      <h2>Recordings that differ</h2>
      {recordings.length === 0 && <p className="dim">None.</p>}
      {recordings.map(({ path, outcome, sentence }) => (
        <div key={path} className="card">
          <div className="row">
            <FileLink path={path} /> <span className={`badge ${OUTCOMES[outcome][0]}`}>{OUTCOMES[outcome][1]}</span>
          </div>
          <p>
            <Sentence text={sentence} />
          </p>
          <KindReview path={path} review={review} />
        </div>
      ))}
      <h2>New problems</h2>
      {diagnostics.length === 0 && <p className="dim">None.</p>}
      {diagnostics.map(({ path, severity, message, pointer, line }) => (
        <div key={`${path} ${pointer} ${message}`} className="row">
          <ToneIcon tone={severity} />
          <span>
            <code>
              {path}:{line}
            </code>{" "}
            {message}
          </span>
        </div>
      ))}
    </>
  );
}
