import type { ReactNode } from "react";
import { api, everyItem, type Schemas } from "../api/client";
import { inProject } from "../project/project";
import { loadProtection, useProtection } from "../project/protection";
import { tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { Form, type FormField } from "../ui/Form";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";

type Protection = Schemas["Protection"];

/** The route replaces everything, so what another administrator has changed meanwhile is read first. */
async function change(edit: (now: Protection) => Partial<Protection>): Promise<void> {
  const now = await loadProtection();
  await api.PUT("/api/v1/projects/{project}/protection", { ...inProject(), body: { ...now, ...edit(now) } });
  await loadProtection();
}

const checkbox = (name: string, label: string, isOn: boolean, hint?: string): FormField => ({
  name,
  label,
  hint,
  type: "checkbox",
  value: isOn ? "on" : "",
});

const others = ({ channels }: Protection, channel: string): Protection["channels"] =>
  Object.fromEntries(Object.entries(channels).filter(([name]) => name.toLowerCase() !== channel.toLowerCase()));

async function askForMovers(only?: string, movers: string[] = []): Promise<boolean> {
  const members = await everyItem((query) => api.GET("/api/v1/projects/{project}/members", inProject({}, query)));
  const people = members.filter(({ role }) => role !== "viewer").map(({ name }) => name);
  const tokens = movers.filter((name) => !people.includes(name)).join("\n");
  return ask({
    title: only ? `Who may move ${only}?` : "Protect a channel",
    fields: [
      ...(only ? [] : [{ name: "channel", label: "Channel", value: "live", isRequired: true }]),
      ...people.map((name, index) => checkbox(`person${index}`, name, movers.includes(name))),
      {
        name: "tokens",
        label: "Tokens",
        type: "lines",
        value: tokens,
        hint: "One name a line, such as your build server's.",
      },
    ],
    action: "Save",
    submit({ channel = only ?? "", tokens = "", ...ticked }) {
      const names = [
        ...people.filter((_, index) => ticked[`person${index}`]),
        ...tokens.split("\n").map((line) => line.trim()),
      ];
      return change((now) => ({ channels: { ...others(now, channel), [channel]: names.filter(Boolean) } }));
    },
  });
}

async function saveMain({ proposals, approvals, checks }: Record<string, string>): Promise<void> {
  const isOn = Boolean(proposals);
  await change(() => ({ proposals: isOn, approvals: isOn ? Number(approvals) : 0, checks: isOn && Boolean(checks) }));
  tell(isOn ? "Main now takes only proposals." : "Main is not protected.");
}

export default function ProtectionPage(): ReactNode {
  const load = useLoad(loadProtection, []);
  const { proposals, approvals, checks, channels } = useProtection();
  const fields = [
    checkbox("proposals", "Require a proposal", proposals, "Nobody saves to main, not even an administrator."),
    {
      name: "approvals",
      label: "Approvals that a proposal needs",
      options: Array.from({ length: 11 }, (_, n) => `${n}`),
      value: `${approvals}`,
    },
    checkbox("checks", "Its checks must pass", checks, "It may break no reference and no recording."),
  ];
  return (
    <Page title="Protection" text="What must happen before main changes, and who may give a release to players.">
      <Loaded load={load}>
        {() => (
          <>
            <h2>Main</h2>
            <div className="card" style={{ maxWidth: 480 }}>
              <Form key={`${[proposals, approvals, checks]}`} fields={fields} action="Save" submit={saveMain} />
            </div>
            <h2>Channels</h2>
            <Table
              label="Protected channels"
              items={Object.entries(channels)}
              keyOf={([name]) => name}
              columns={{ channel: ([name]) => name, "moved by": ([, movers]) => movers.join(", ") || "Nobody" }}
              actions={([name, movers]) => (
                <>
                  <Button onClick={() => askForMovers(name, movers)}>Change</Button>
                  <Button onClick={() => change((now) => ({ channels: others(now, name) }))}>Unprotect</Button>
                </>
              )}
              empty="Any editor may move any channel."
            />
            <div className="row">
              <Button onClick={() => askForMovers()}>Protect a channel</Button>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
