import { ArrowUpToLine, Ellipsis, GitCompare, Package, Plus, ShieldCheck, Trash2, Undo2, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, type Diagnostic, everyItem, isRefusal, type Schemas } from "../api/client";
import { Findings } from "../document/fields";
import { inProject, mayWrite, projectUrl, useProject } from "../project/project";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { type Command, Menu } from "../ui/Menu";
import { Page } from "../ui/Section";
import { saveAs } from "../ui/save-as";
import { Table } from "../ui/Table";
import { cutRelease } from "./cut-release";
import { Differences } from "./Differences";

type Release = Schemas["Release"];

const listed = (diagnostics: Diagnostic[] = []): ReactNode => (
  <Findings
    diagnostics={diagnostics.slice(0, 30).map((each) => ({ ...each, message: `${each.path}: ${each.message}` }))}
  />
);

function promote(release: string): Promise<boolean> {
  const move = (channel: string, override?: boolean): Promise<unknown> =>
    api.PUT("/api/v1/projects/{project}/channels/{channel}", {
      ...inProject({ channel }),
      body: { release, override },
    });
  return ask({
    title: `Promote ${release}`,
    fields: [{ name: "channel", label: "Channel", value: "qa", isRequired: true, hint: "Games on it follow at once." }],
    action: "Promote",
    submit: ({ channel = "" }) =>
      move(channel).catch((fault) => {
        if (!isRefusal(fault, "checks-failed")) throw fault;
        const [title, text] = [`${release} fails its checks`, listed(fault.problem.diagnostics)];
        if (useProject.getState().role !== "admin")
          return ask({
            title,
            text: (
              <>
                {text}
                <p>Only the project's administrator can promote it anyway.</p>
              </>
            ),
          });
        return ask({
          title,
          text,
          action: "Promote anyway",
          isDangerous: true,
          submit: () => move(channel, true),
        });
      }),
  });
}

async function check(release: string): Promise<void> {
  const { passed, diagnostics } = await body(
    api.GET("/api/v1/projects/{project}/releases/{release}/checks", inProject({ release })),
  );
  const text = passed ? (
    <p>No reference is broken, no model is left out, and no recording fails.</p>
  ) : (
    listed(diagnostics)
  );
  await ask({ title: `${release} ${passed ? "passes" : "fails"} its checks`, text });
}

function compare(from: string, others: string[]): Promise<boolean> {
  return ask({
    title: `Compare ${from}`,
    fields: [{ name: "to", label: "With", options: ["head", ...others.filter((name) => name !== from)] }],
    action: "Compare",
    submit: ({ to = "" }) =>
      void ask({ title: `From ${from} to ${to}`, isWide: true, text: <Differences from={from} to={to} /> }),
  });
}

function rollBack({ name: channel, release, previous }: Schemas["Channel"]): Promise<boolean> {
  async function submit(): Promise<void> {
    // The channel may be at the same release and yet go back to another: it moved away and back, or one was deleted.
    const now = await body(api.GET("/api/v1/projects/{project}/channels/{channel}", inProject({ channel })));
    if (now.release !== release || now.previous !== previous)
      throw new Error(
        `${channel} has changed meanwhile. It is at ${now.release}, and would go back to ${now.previous ?? "nothing"}.`,
      );
    await api.POST(
      "/api/v1/projects/{project}/channels/{channel}/rollback",
      inProject({ channel }, { ifRelease: release }),
    );
  }
  return ask({
    title: `Roll ${channel} back to ${previous}?`,
    text: <p>Games on it follow at once.</p>,
    action: "Roll back",
    submit,
  });
}

function deleteChannel(channel: string): Promise<boolean> {
  const submit = (): Promise<unknown> =>
    api.DELETE("/api/v1/projects/{project}/channels/{channel}", inProject({ channel }));
  return ask({
    title: `Delete ${channel}?`,
    text: <p>Games on it are disconnected.</p>,
    action: "Delete",
    isDangerous: true,
    submit,
  });
}

function deleteRelease(release: string): Promise<boolean> {
  const submit = (): Promise<unknown> =>
    api.DELETE("/api/v1/projects/{project}/releases/{release}", inProject({ release }));
  return ask({
    title: `Delete ${release}?`,
    text: <p>Its name stays taken.</p>,
    action: "Delete",
    isDangerous: true,
    submit,
  });
}

export default function Releases(): ReactNode {
  const lists = useLoad(
    () =>
      Promise.all([
        everyItem((query) => api.GET("/api/v1/projects/{project}/channels", inProject({}, query))),
        everyItem((query) => api.GET("/api/v1/projects/{project}/releases", inProject({}, query))),
      ]),
    [],
  );
  const isDisabled = !mayWrite();
  const mayDelete = useProject(({ role }) => role === "admin");
  const commands = ({ name }: Release, all: Release[]): Command[][] => [
    [
      {
        label: "Compare…",
        icon: GitCompare,
        run: () =>
          compare(
            name,
            all.map((each) => each.name),
          ),
      },
      { label: "Run its checks", icon: ShieldCheck, run: () => check(name) },
      {
        label: "Download its bundle",
        icon: Package,
        run: () => saveAs(`${name}.bundle`, projectUrl(`releases/${name}/bundle`)),
      },
    ],
    [
      { label: "Cut a hotfix…", icon: Wrench, isDisabled, run: () => cutRelease(name).then(lists.reload) },
      { label: "Delete…", icon: Trash2, isDisabled: !mayDelete, run: () => deleteRelease(name).then(lists.reload) },
    ],
  ];
  return (
    <Page
      title="Releases"
      text="A release is a fixed list of revisions. Games follow a channel, which points at one."
      actions={
        <Button look="primary" icon={Plus} disabled={isDisabled} onClick={() => cutRelease().then(lists.reload)}>
          Cut a release
        </Button>
      }
    >
      <Loaded load={lists}>
        {([channels, releases]) => (
          <>
            <h2>Channels</h2>
            <Table
              label="Channels"
              items={channels}
              keyOf={({ name }) => name}
              columns={{
                channel: ({ name }) => <strong>{name}</strong>,
                release: ({ release }) => release,
                "last move": ({ action, author, time }) => `${action} by ${author}, ${when(time)}`,
              }}
              actions={(channel) => (
                <>
                  <Button
                    icon={Undo2}
                    disabled={isDisabled || !channel.previous}
                    onClick={() => rollBack(channel).then(lists.reload)}
                  >
                    Roll back
                  </Button>
                  <Button
                    icon={Trash2}
                    label={`Delete ${channel.name}`}
                    disabled={!mayDelete}
                    onClick={() => deleteChannel(channel.name).then(lists.reload)}
                  />
                </>
              )}
              empty="There is only head, the newest commit. Promote a release to make a channel."
            />
            <h2>Releases</h2>
            <Table
              label="Releases"
              items={releases}
              keyOf={({ name }) => name}
              columns={{
                release: ({ name, channels }) => (
                  <span className="row">
                    <strong>{name}</strong>
                    {channels.map((channel) => (
                      <span key={channel} className="badge good">
                        {channel}
                      </span>
                    ))}
                  </span>
                ),
                from: ({ base, seq }) => (base ? `${base}, hotfixed` : `Commit ${seq}`),
                files: ({ fileCount }) => fileCount,
                notes: ({ notes }) => notes,
                cut: ({ author, time }) => `${author}, ${when(time)}`,
              }}
              actions={(release) => (
                <>
                  <Button
                    icon={ArrowUpToLine}
                    disabled={isDisabled}
                    onClick={() => promote(release.name).then(lists.reload)}
                  >
                    Promote
                  </Button>
                  <Menu groups={() => commands(release, releases)}>
                    <Button icon={Ellipsis} label={`More for ${release.name}`} />
                  </Menu>
                </>
              )}
              empty="None has been cut yet."
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
