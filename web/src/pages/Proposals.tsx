import { GitPullRequest } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, body, type Schemas } from "../api/client";
import { useChanges } from "../project/changes";
import { inProject, useMayWrite } from "../project/project";
import { hrefOf, useRoute } from "../session/route";
import { Button, Segments } from "../ui/Button";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { ProposalPage, StateBadge } from "./Proposal";
import { askToPropose } from "./propose";

const STATES = [
  { value: "open", label: "Open" },
  { value: "merged", label: "Merged" },
  { value: "closed", label: "Closed" },
] as const;
const PAGE = 100;

function List(): ReactNode {
  const mayWrite = useMayWrite();
  const [state, setState] = useState<Schemas["ProposalState"]>("open");
  const [cursor, setCursor] = useState<string>();
  const load = useLoad(
    () => body(api.GET("/api/v1/projects/{project}/proposals", inProject({}, { state, cursor, limit: PAGE }))),
    [state, cursor, useChanges("proposals", "branches", "protection")],
  );
  return (
    <Page
      title="Proposals"
      text="Have a branch reviewed before it goes into main."
      actions={
        <>
          <Segments
            label="State"
            options={STATES}
            value={state}
            onChange={(chosen) => {
              setState(chosen);
              setCursor(undefined);
            }}
          />
          {mayWrite && (
            <Button look="primary" icon={GitPullRequest} onClick={() => askToPropose()}>
              New proposal
            </Button>
          )}
        </>
      }
    >
      <Loaded load={load}>
        {({ items, next }) => (
          <>
            <Table
              label="Proposals"
              items={items}
              keyOf={({ id }) => id}
              columns={{
                proposal: ({ id, title }) => (
                  <a href={hrefOf("proposals", { id: `${id}` })}>
                    {id}. {title}
                  </a>
                ),
                branch: ({ branch }) => branch,
                opened: ({ author, created }) => `By ${author}, ${when(created)}`,
                state: (proposal) => <StateBadge proposal={proposal} />,
                comments: ({ commentCount }) => commentCount || "",
              }}
              empty={`No proposal is ${state}.`}
            />
            {next && <Button onClick={() => setCursor(next)}>Older</Button>}
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The tab's address loses its query while another tab is in front, and a reviewer comes back to the same proposal. */
let lastId = "all";

export default function Proposals(): ReactNode {
  lastId = useRoute(({ tab, query }) => (tab === "proposals" ? query.id : undefined)) ?? lastId;
  return lastId === "all" ? <List /> : <ProposalPage key={lastId} id={Number(lastId)} />;
}
