// The buttons that take a table to a spreadsheet and back. The server reads and writes the CSV.
import { FileDown, FileUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Document } from "../document/Document";
import { useDocument } from "../document/hooks";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { saveAs } from "../ui/save-as";
import { ImportDialog, type Sheet } from "./ImportDialog";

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

/** `rows` is what the rows are, such as "weapons". */
export function SheetButtons({ rows }: { rows: string }): ReactNode {
  const document = useDocument();
  const [sheet, setSheet] = useState<Sheet>();
  const read = async (file?: File): Promise<void> =>
    setSheet(file && { name: file.name, base64: await base64Of(file) });
  const choose = (): void => {
    const input = Object.assign(window.document.createElement("input"), { type: "file", accept: ".csv,.tsv,.txt" });
    input.onchange = () => attempt(() => read(input.files?.[0]));
    input.click();
  };
  return (
    <>
      <Button icon={FileDown} label="Export CSV" onClick={() => exportSheet(document)} />
      <Button icon={FileUp} label="Import CSV…" onClick={choose} />
      {sheet && <ImportDialog sheet={sheet} rows={rows} close={() => setSheet(undefined)} />}
    </>
  );
}
