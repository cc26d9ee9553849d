import { GitBranchPlus, GitMerge, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { api, body } from "../api/client";
import { loadBranches, useBranches } from "../project/branches";
import { useChanges } from "../project/changes";
import { gamesThat, useGames } from "../project/games";
import { inProject, useMayWrite, useProject } from "../project/project";
import { useProtection } from "../project/protection";
import { hrefOnBranch, MAIN } from "../session/route";
import { Button } from "../ui/Button";
import { count, when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { askToCreate, askToDelete, askToMerge, Changes, readChanges, update } from "./branch-actions";
import { askToPropose } from "./propose";
import { TryBranch } from "./TryBranch";

function OwnBranch({ branch }: { branch: string }): ReactNode {
  const seq = useProject((project) => project.seq);
  const mayWrite = useMayWrite();
  const isProtected = useProtection(({ proposals }) => proposals);
  const load = useLoad(
    () =>
      Promise.all([
        body(api.GET("/api/v1/projects/{project}/branches/{branch}", inProject({ branch }))),
        readChanges(branch),
      ]),
    [seq, useBranches()],
  );
  return (
    <Loaded load={load}>
      {([{ behind = 0 }, changes]) => (
        <>
          <h2>What merging {branch} would change</h2>
          <div className="row wrap">
            <span className="dim grow">
              {behind ? `It lacks main's changes to ${count(behind, "file")}.` : "It has all of main's changes."}
            </span>
            {mayWrite && (
              <>
                <Button onClick={() => update(branch).then(loadBranches)}>Take main's changes</Button>
                <TryBranch branch={branch} />
                <Button icon={GitPullRequest} onClick={() => askToPropose(branch)}>
                  Propose
                </Button>
                {!isProtected && (
                  <Button icon={GitMerge} onClick={() => askToMerge(branch).then(loadBranches)}>
                    Merge into main
                  </Button>
                )}
              </>
            )}
          </div>
          <Changes changes={changes} />
        </>
      )}
    </Loaded>
  );
}

export default function Branches(): ReactNode {
  const own = useProject((project) => project.branch);
  const seq = useProject((project) => project.seq);
  const mayWrite = useMayWrite();
  const branches = useBranches();
  const games = gamesThat(useGames());
  const load = useLoad(() => loadBranches().then(() => true), [seq, useChanges("branches")]);
  return (
    <Page
      title="Branches"
      text="Try a change apart from everybody else, and merge it when it is good."
      actions={
        mayWrite && (
          <Button look="primary" icon={GitBranchPlus} onClick={askToCreate}>
            New branch
          </Button>
        )
      }
    >
      <Loaded load={load}>
        {() => (
          <Table
            label="Branches"
            items={branches}
            keyOf={({ name }) => name}
            columns={{
              name: ({ name }) => (name === own ? <strong>{name}</strong> : <a href={hrefOnBranch(name)}>{name}</a>),
              commit: (branch) => branch.seq,
              made: ({ from, author, created }) => from && `From ${from}, by ${author}, ${when(created)}`,
              games: ({ name }) => games.flatMap(({ branch, label }) => (branch === name ? [label] : [])).join(", "),
            }}
            actions={({ name }) =>
              mayWrite && name !== MAIN && <Button onClick={() => askToDelete(name)}>Delete</Button>
            }
            empty=""
          />
        )}
      </Loaded>
      {own !== MAIN && <OwnBranch branch={own} />}
    </Page>
  );
}
