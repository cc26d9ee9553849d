// The buttons that take a table to a spreadsheet and back. The server reads and writes the CSV.
import { FileDown, FileUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Document } from "../document/Document";
import { useDocument } from "../document/hooks";
import { attempt, tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import type { FormField } from "../ui/Form";
import { saveAs } from "../ui/save-as";

const DECIMAL_MARKS = [
  { value: "", label: "As the sheet's numbers show" },
  { value: "point", label: "Point, as in 1.5" },
  { value: "comma", label: "Comma, as in 1,5" },
];

async function exportSheet(document: Document): Promise<void> {
  // A spreadsheet reads numbers by the rules of its user's language.
  const decimal = (1.5).toLocaleString().includes(",") ? "comma" : "point";
  const text = await document.call<string>({ route: "csv", query: { decimal } });
  saveAs(document.path.replace(/^.*\/|\.json$/gi, "").concat(".csv"), new Blob([text], { type: "text/csv" }));
}

/** The bytes go as they are, as the browser would misread UTF-16 and Windows-1252. */
const base64Of = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

async function importSheet(document: Document, file: File, rows: string): Promise<void> {
  const base64 = await base64Of(file);
  const fields: FormField[] = [
    { name: "decimal", label: "Decimal mark", options: DECIMAL_MARKS },
    { name: "removes", label: `Remove ${rows} that have no row`, type: "checkbox" },
  ];
  await ask({
    title: `Import ${file.name}`,
    text: "Values that differ become an edit, which you can undo. Nothing is saved yet.",
    fields,
    action: "Import",
    submit: async ({ decimal, removes }) => {
      const { work } = document.store.getState();
      await document.callEdit({
        method: removes ? "PUT" : "PATCH",
        route: "csv",
        base64,
        query: decimal ? { decimal } : {},
      });
      const isChanged = JSON.stringify(document.store.getState().work.main.value) !== JSON.stringify(work.main.value);
      tell(
        isChanged ? `Imported ${file.name}. Save to keep it.` : `${file.name} changes nothing.`,
        isChanged ? "good" : "info",
      );
    },
  });
}

/** `rows` is what the rows are, such as "weapons". */
export function SheetButtons({ rows }: { rows: string }): ReactNode {
  const document = useDocument();
  const choose = (): void => {
    const input = Object.assign(window.document.createElement("input"), { type: "file", accept: ".csv,.tsv,.txt" });
    input.onchange = () => attempt(() => input.files?.[0] && importSheet(document, input.files[0], rows));
    input.click();
  };
  return (
    <>
      <Button icon={FileDown} label="Export CSV" onClick={() => exportSheet(document)} />
      <Button icon={FileUp} label="Import CSV…" onClick={choose} />
    </>
  );
}
