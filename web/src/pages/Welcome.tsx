import type { ReactNode } from "react";
import type { Kind } from "../api/client";
import { KIND_NAMES, KINDS } from "../editors/kinds";
import { askToCreate } from "../files/file-commands";
import { importCommands } from "../files/pick";
import { nameOf } from "../project/paths";
import { useMayWrite, useProject } from "../project/project";
import { fileTab, hrefOf } from "../session/route";
import { Button } from "../ui/Button";
import { Page } from "../ui/Section";
import { Snippet } from "../ui/Snippet";
import "./pages.css";

function KindCard({ kind }: { kind: Kind }): ReactNode {
  const { noun, icon: Icon, colour, summary } = KINDS[kind];
  const files = useProject((project) => project.files);
  const paths = [...files.values()].filter((file) => file.kind === kind).map(({ path }) => path);
  const mayWrite = useMayWrite();
  return (
    <li className="card">
      <h3 className="row">
        <Icon color={colour} aria-hidden /> <span className="capital">{noun}</span>
      </h3>
      <p className="dim grow">{summary}</p>
      <div className="row wrap">
        {paths.slice(0, 1).map((path) => (
          <a key={path} className="button" href={hrefOf(fileTab(path))} title={path}>
            <span className="clip">{nameOf(path)}</span>
          </a>
        ))}
        {mayWrite && (
          <Button
            look={paths.length ? "quiet" : undefined}
            aria-label={`New ${noun}`}
            onClick={() => askToCreate(kind)}
          >
            New…
          </Button>
        )}
      </div>
    </li>
  );
}

export default function Welcome(): ReactNode {
  const id = useProject((project) => project.id);
  return (
    <Page
      title={`Welcome to ${id}`}
      text="What you save here is checked, kept in history, and reaches running games at once."
    >
      <h2>Things to try</h2>
      <ul className="cards">
        {KIND_NAMES.map((kind) => (
          <KindCard key={kind} kind={kind} />
        ))}
      </ul>
      <h2>Bring your own files</h2>
      <p className="dim">Drop files or folders anywhere on this window. They come back out byte for byte.</p>
      <div className="row">
        {importCommands().map(({ label, icon, isDisabled, run }) => (
          <Button key={label} icon={icon} disabled={isDisabled} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
      <p className="dim">Or keep your game's folder in step from a terminal, with a token in BACKLOT_TOKEN:</p>
      <Snippet name="the command" text={`backlot sync --watch . --project ${id} --url ${location.origin}`} />
    </Page>
  );
}
