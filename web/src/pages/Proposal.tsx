// One proposal. It keeps showing one commit of the branch, so that nobody approves or merges what they have not seen.
import { Check, Ellipsis, GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { useChanges } from "../project/changes";
import { unlessInUse } from "../project/in-use";
import { inProject, useMayWrite, useProject } from "../project/project";
import { loadProtection, useProtection } from "../project/protection";
import { hrefOf, MAIN } from "../session/route";
import { ownName } from "../session/session";
import { tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { count, when } from "../ui/format";
import { type Load, Loaded, useLoad } from "../ui/Loaded";
import { Menu } from "../ui/Menu";
import { Notice, type Tone, ToneIcon } from "../ui/Notice";
import { Page } from "../ui/Section";
import { askToDelete, update } from "./branch-actions";
import { Comments } from "./Comments";
import { Findings, ProposedChanges, type Review, readReview } from "./ProposedChanges";
import { wordingFields } from "./propose";
import { TryBranch } from "./TryBranch";
import "./proposals.css";

type Proposal = Schemas["Proposal"];

const ROUTE = "/api/v1/projects/{project}/proposals/{id}";

export function StateBadge({ proposal: { state, approvals, missingApprovals } }: { proposal: Proposal }): ReactNode {
  if (state !== "open") return <span className={`badge ${state === "merged" ? "good" : "dim"}`}>{state}</span>;
  if (missingApprovals) return <span className="badge warning">needs {count(missingApprovals, "approval")}</span>;
  return (
    <span className={`badge ${approvals.length ? "good" : "info"}`}>{approvals.length ? "approved" : "open"}</span>
  );
}

const Line = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode => (
  <div className="row">
    <ToneIcon tone={tone} /> {children}
  </div>
);

interface VerdictProps {
  proposal: Proposal;
  review: Review;
  checks: Load<Schemas["ProposalChecks"] | undefined>;
  /** Runs a write, and then reads the proposal again. */
  change: (write: Promise<unknown>) => Promise<unknown>;
  compareAgain: () => void;
}

/** What stands between an open proposal and main, and the buttons that move it on. */
function Verdict({ proposal, review, checks, change, compareAgain }: VerdictProps): ReactNode {
  const { id, branch, approvals, withdrawn, missingApprovals } = proposal;
  const { head, conflicts, files, behind } = review;
  const mayWrite = useMayWrite();
  const needsChecks = useProtection((protection) => protection.checks);
  const names = (list: Schemas["Approval"][]): string => list.map(({ name }) => name).join(", ");
  const isCurrent = head === proposal.head;
  const passed = checks.value?.head === head ? checks.value.passed : undefined;
  const isReady = isCurrent && files.length > 0 && !conflicts.length && !missingApprovals && (passed || !needsChecks);
  const merge = (): Promise<unknown> =>
    unlessInUse("Merge anyway", async (force) => {
      await change(api.POST(`${ROUTE}/merge`, inProject({ id }, { head, force })));
      tell(`Merged ${branch} into main.`);
    });
  return (
    <div className="card">
      <Line tone={missingApprovals ? "warning" : approvals.length ? "good" : "info"}>
        <span>
          {approvals.length ? `Approved by ${names(approvals)}.` : "Nobody has approved it."}
          {missingApprovals > 0 &&
            ` It needs ${count(missingApprovals, "more approval")}, from somebody whose work it is not.`}
          {withdrawn.length > 0 && ` A new commit withdrew the approval of ${names(withdrawn)}.`}
        </span>
      </Line>
      <Line tone={passed ? "good" : passed === false || checks.fault ? "error" : "info"}>
        {checks.fault ??
          (passed === undefined
            ? "The checks are running…"
            : passed
              ? "The checks pass: it breaks no reference and no recording."
              : `The checks fail${needsChecks ? ", and main requires them" : ""}. See the recordings and problems below.`)}
      </Line>
      {(behind > 0 || conflicts.length > 0) && (
        <Line tone={conflicts.length ? "error" : "info"}>
          <span className="grow">
            {conflicts.length
              ? `Main has changed the same values in ${[...new Set(conflicts.map(({ path }) => path))].join(", ")}.`
              : `Main has changed ${count(behind, "file")} since. This page shows both together; a game gets only the branch.`}
          </span>
          {mayWrite && <Button onClick={() => change(update(branch)).then(compareAgain)}>Take main's changes</Button>}
        </Line>
      )}
      {mayWrite && (
        <div className="row wrap">
          <TryBranch branch={branch} />
          <span className="grow" />
          {approvals.some(({ name }) => name === ownName()) ? (
            <Button onClick={() => change(api.DELETE(`${ROUTE}/approval`, inProject({ id })))}>
              Withdraw my approval
            </Button>
          ) : (
            <Button
              icon={Check}
              disabled={!isCurrent}
              onClick={() => change(api.PUT(`${ROUTE}/approval`, { ...inProject({ id }), body: { head } }))}
            >
              Approve
            </Button>
          )}
          <Button look="primary" icon={GitMerge} disabled={!isReady} onClick={merge}>
            Merge
          </Button>
        </div>
      )}
    </div>
  );
}

interface ShownProps {
  proposal: Proposal;
  /** By name, each branch's newest commit. */
  seqs: Map<string, number>;
  reload: () => void;
}

function Shown({ proposal, seqs, reload }: ShownProps): ReactNode {
  const { id, title, description, branch, author, created, state, endedBy, ended } = proposal;
  const mayWrite = useMayWrite();
  const load = useLoad(() => readReview(proposal), [state]);
  const review = load.value;
  const checks = useLoad(async () => review && body(api.GET(`${ROUTE}/checks`, inProject({ id }))), [review]);
  const change = (write: Promise<unknown>): Promise<unknown> => write.finally(reload);
  const patch = (changes: Schemas["ProposalChange"]): Promise<unknown> =>
    change(api.PATCH(ROUTE, { ...inProject({ id }), body: changes }));
  const commands = [
    {
      label: "Reword…",
      run: () => ask({ title: "Reword", fields: wordingFields(title, description), action: "Save", submit: patch }),
    },
    {
      label: state === "open" ? "Close without merging" : "Reopen",
      run: () => patch({ state: state === "open" ? "closed" : "open" }),
    },
  ];
  const branchMoved = review && review.seq < (seqs.get(branch) ?? 0);
  const mainMoved = review && review.base < (seqs.get(MAIN) ?? 0);
  return (
    <Page
      title={`${id}. ${title}`}
      text={
        <>
          <StateBadge proposal={proposal} /> {author} proposed{" "}
          {seqs.has(branch) ? <a href={hrefOf("branches", {}, branch)}>{branch}</a> : branch} {when(created)}.{" "}
          {ended && `${endedBy} ${state} it ${when(ended)}.`}
        </>
      }
      actions={
        <>
          {mayWrite && state === "merged" && seqs.has(branch) && (
            <Button onClick={() => change(askToDelete(branch))}>Delete the branch</Button>
          )}
          <a className="button" href={hrefOf("proposals", { id: "all" })}>
            All proposals
          </a>
          {mayWrite && state !== "merged" && (
            <Menu groups={() => [commands]}>
              <Button icon={Ellipsis} label="More" />
            </Menu>
          )}
        </>
      }
    >
      {description && <p className="written">{description}</p>}
      {state === "open" && (branchMoved || mainMoved) && (
        <Notice tone={branchMoved ? "warning" : "info"} actions={<Button onClick={load.reload}>Compare again</Button>}>
          {branchMoved ? branch : "Main"} has new commits, which this page does not show yet.
        </Notice>
      )}
      <Loaded load={load}>
        {(shown) => (
          <>
            {state === "open" && (
              <Verdict {...{ proposal, checks, change }} review={shown} compareAgain={load.reload} />
            )}
            <div className="stack proposed" key={`${shown.head} ${shown.base}`}>
              <ProposedChanges review={shown} branch={state === "merged" ? MAIN : branch} />
              <Loaded load={checks}>{(found) => found && <Findings checks={found} review={shown} />}</Loaded>
            </div>
          </>
        )}
      </Loaded>
      <Comments id={id} commentCount={proposal.commentCount} />
    </Page>
  );
}

export function ProposalPage({ id }: { id: number }): ReactNode {
  const changes = useChanges("proposals", "branches", "protection");
  const ownSeq = useProject(({ seq }) => seq);
  const load = useLoad(async () => {
    const [proposal, branches] = await Promise.all([
      body(api.GET(ROUTE, inProject({ id }))),
      everyItem((query) => api.GET("/api/v1/projects/{project}/branches", inProject({}, query))),
      loadProtection(),
    ]);
    return { proposal, seqs: new Map(branches.map(({ name, seq }) => [name, seq])) };
  }, [id, changes, ownSeq]);
  // A later read that fails leaves the page as it is.
  return (
    <Loaded load={load.value ? { ...load, fault: undefined } : load}>
      {(value) => <Shown {...value} reload={load.reload} />}
    </Loaded>
  );
}
