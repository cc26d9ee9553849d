import { DatabaseBackup, Scissors, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, type Schemas } from "../api/client";
import { inProject } from "../project/project";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { bytes, count } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { saveAs } from "../ui/save-as";
import { Table } from "../ui/Table";

async function checkIntegrity(): Promise<void> {
  const found = await body(api.GET("/api/v1/integrity"));
  const lines = [
    `${count(found.contents, "content")}, ${bytes(found.bytes)}, were checked against their hashes.`,
    ...found.faults,
  ];
  await ask({
    title: found.sound ? "All is sound" : "There is damage",
    text: lines.map((line) => <p key={line}>{line}</p>),
  });
}

function askToPrune(): Promise<boolean> {
  const prune = (pruning: Schemas["Pruning"]): Promise<Schemas["Pruned"]> =>
    body(api.POST("/api/v1/projects/{project}/prune", { ...inProject(), body: pruning }));
  return ask({
    title: "Prune this project's history",
    fields: [
      {
        name: "days",
        label: "Days to keep",
        type: "number",
        value: "90",
        isRequired: true,
        hint: "What a release needs is always kept.",
      },
    ],
    action: "See what would go",
    async submit({ days }) {
      const found = await prune({ keepDays: Number(days), dryRun: true });
      const text = <p>That frees {bytes(found.bytes)}, and can't be undone.</p>;
      const submit = (): Promise<unknown> => prune({ before: found.oldest });
      await ask({
        title: `Drop ${count(found.revisions, "revision")}?`,
        text,
        action: "Prune",
        isDangerous: true,
        submit,
      });
    },
  });
}

export default function Server(): ReactNode {
  const audit = useLoad(() => body(api.GET("/api/v1/audit", { params: { query: { limit: 200 } } })), []);
  return (
    <Page title="Server" text="A backup has every project, and is taken while people work.">
      <div className="row wrap">
        <Button
          icon={DatabaseBackup}
          onClick={() => saveAs(`backlot-${new Date().toLocaleDateString("sv")}.backup`, "/api/v1/backup")}
        >
          Download a backup
        </Button>
        <Button icon={ShieldCheck} onClick={checkIntegrity}>
          Check integrity
        </Button>
        <Button icon={Scissors} onClick={() => askToPrune().then(audit.reload)}>
          Prune history…
        </Button>
      </div>
      <h2>Audit log</h2>
      <Loaded load={audit}>
        {({ items }) => (
          <Table
            label="Audit log"
            items={items}
            keyOf={({ id }) => id}
            columns={{
              when: ({ time }) => <span className="dim figure">{new Date(time).toLocaleString()}</span>,
              who: ({ actor, address }) => <span title={address ?? undefined}>{actor}</span>,
              did: ({ action }) => <code>{action}</code>,
              project: ({ project }) => project,
              detail: ({ detail }) => detail,
            }}
            empty="Nothing has been logged."
          />
        )}
      </Loaded>
    </Page>
  );
}
