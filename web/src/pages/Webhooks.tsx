import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { inProject } from "../project/project";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { showSecret } from "./secret";

type Webhook = Schemas["Webhook"];
const EVENTS = {
  commit: "Each commit",
  release: "Each release that is cut",
  channel: "Each move of a channel",
  capture: "Each capture from a game",
  branch: "Branches and their commits",
  proposal: "Proposals, comments and approvals",
  protection: "Changes of protection",
};
const EVENT_NAMES = Object.keys(EVENTS) as Schemas["WebhookEvents"];
const TONES = { pending: "warning", delivered: "good", failed: "error" };

function askToAdd(): Promise<boolean> {
  return ask({
    title: "New webhook",
    fields: [
      { name: "url", label: "URL", type: "url", isRequired: true },
      ...EVENT_NAMES.map((name) => ({ name, label: EVENTS[name], type: "checkbox" as const, value: "on" })),
    ],
    action: "Add",
    async submit(values) {
      const wanted = { url: values.url ?? "", events: EVENT_NAMES.filter((name) => values[name]) };
      const { secret = "" } = await body(
        api.POST("/api/v1/projects/{project}/webhooks", { ...inProject(), body: wanted }),
      );
      showSecret("The secret that signs its calls", "the secret", secret);
    },
  });
}

function askToRemove({ id, url }: Webhook): Promise<boolean> {
  const submit = (): Promise<unknown> => api.DELETE("/api/v1/projects/{project}/webhooks/{id}", inProject({ id }));
  return ask({ title: "Remove this webhook?", text: <code>{url}</code>, action: "Remove", isDangerous: true, submit });
}

function Deliveries({ webhook: { id, url } }: { webhook: Webhook }): ReactNode {
  const route = "/api/v1/projects/{project}/webhooks/{id}/deliveries";
  const page = useLoad(() => body(api.GET(route, inProject({ id }, { limit: 50 }))), [id]);
  const deliver = (repeat?: number): Promise<void> =>
    api.POST(route, { ...inProject({ id }), body: { repeat } }).then(page.reload);
  useEffect(() => {
    const timer = setTimeout(page.reload, page.value?.items.some(({ state }) => state === "pending") ? 1000 : 10_000);
    return () => clearTimeout(timer);
  }, [page]);
  return (
    <>
      <h2 className="row">
        <span className="grow clip">Deliveries to {url}</span>
        <Button onClick={() => deliver()}>Send a ping</Button>
      </h2>
      <Loaded load={page}>
        {({ items }) => (
          <Table
            label="Deliveries"
            items={items}
            keyOf={(delivery) => delivery.id}
            columns={{
              event: ({ event }) => event,
              state: ({ state }) => <span className={`badge ${TONES[state]}`}>{state}</span>,
              answer: ({ status, error }) => error ?? status,
              attempts: ({ attempts, nextAttempt }) =>
                nextAttempt ? `${attempts}, next ${when(nextAttempt)}` : attempts,
              made: ({ created }) => when(created),
            }}
            actions={(delivery) => <Button onClick={() => deliver(delivery.id)}>Send again</Button>}
            empty="There were none in the last week."
          />
        )}
      </Loaded>
    </>
  );
}

export default function Webhooks(): ReactNode {
  const webhooks = useLoad(
    () => everyItem((query) => api.GET("/api/v1/projects/{project}/webhooks", inProject({}, query))),
    [],
  );
  const [chosen, setChosen] = useState<number>();
  const shown = webhooks.value?.find(({ id }) => id === chosen) ?? webhooks.value?.[0];
  const toggle = ({ id, active }: Webhook): Promise<void> =>
    api
      .PATCH("/api/v1/projects/{project}/webhooks/{id}", { ...inProject({ id }), body: { active: !active } })
      .then(webhooks.reload);
  return (
    <Page
      title="Webhooks"
      text="Signed calls to your build server or your chat, tried again until they arrive."
      actions={
        <Button look="primary" icon={Plus} onClick={() => askToAdd().then(webhooks.reload)}>
          New webhook
        </Button>
      }
    >
      <Loaded load={webhooks}>
        {(items) => (
          <Table
            label="Webhooks"
            items={items}
            keyOf={({ id }) => id}
            columns={{
              address: ({ url }) => <code>{url}</code>,
              events: ({ events }) => events.join(", "),
              state: ({ active }) => (
                <span className={`badge ${active ? "good" : "dim"}`}>{active ? "active" : "paused"}</span>
              ),
            }}
            actions={(webhook) => (
              <>
                <Button aria-pressed={webhook === shown} onClick={() => setChosen(webhook.id)}>
                  Deliveries
                </Button>
                <Button onClick={() => toggle(webhook)}>{webhook.active ? "Pause" : "Resume"}</Button>
                <Button icon={Trash2} label="Remove" onClick={() => askToRemove(webhook).then(webhooks.reload)} />
              </>
            )}
            empty="There are none."
          />
        )}
      </Loaded>
      {shown && <Deliveries key={shown.id} webhook={shown} />}
    </Page>
  );
}
