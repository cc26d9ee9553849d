// A game's own data, as a table with a form for the chosen row, or as a form alone. Both come from its schema.
import { type ReactNode, useMemo } from "react";
import { useDocument, useDocumentState, useValue } from "../../document/hooks";
import { useProject } from "../../project/project";
import { Button } from "../../ui/Button";
import { Loaded, useLoad } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { DataTable } from "./DataTable";
import { Form } from "./Form";
import { askToMakeSchema } from "./make-schema";
import { nodeAt, type Outline } from "./outline";
import { Table } from "./table";
import "./data.css";

function Content({ outline }: { outline: Outline }): ReactNode {
  const document = useDocument();
  const container = useValue(outline.rows ?? "");
  const at = container && typeof container === "object" ? outline.rows : null;
  const table = useMemo(() => (at === null ? undefined : new Table(document, outline, at)), [document, outline, at]);
  return (
    <>
      {!outline.schema && (
        <Notice
          tone="info"
          actions={<Button onClick={() => askToMakeSchema(document.path)}>Make a schema from this file…</Button>}
        >
          It has no schema that can be used, so its values are not checked.
        </Notice>
      )}
      {table ? (
        <DataTable table={table} />
      ) : (
        <div className="scroll">
          <Form outline={outline} at="" node={nodeAt(outline, outline.root)} />
        </div>
      )}
    </>
  );
}

export default function DataEditor(): ReactNode {
  const document = useDocument();
  const seq = useProject((project) => project.seq);
  // An edit of a value leaves the text as it is, and can't change the schema.
  const text = useDocumentState(({ work }) => work.main.text);
  const load = useLoad(() => document.call<Outline>({ route: "outline" }), [seq, text], 120);
  return (
    <Loaded load={load.value ? { ...load, fault: undefined } : load}>
      {(outline) => <Content outline={outline} />}
    </Loaded>
  );
}
