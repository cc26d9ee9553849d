// Lets a person say what a sheet was saved in, where its bytes don't.
import type { ReactNode } from "react";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  shift_jis: "Japanese",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
  macintosh: "Western, from a Mac",
  ibm850: "Western, from DOS",
  ibm866: "Cyrillic, from DOS",
};

export function EncodingChoice({ value, choose }: { value: string; choose: (name: string) => void }): ReactNode {
  return (
    <label className="row">
      Encoding
      <select value={value} onChange={({ target }) => choose(target.value)}>
        <option value="">Choose…</option>
        {Object.entries(ENCODINGS).map(([name, language]) => (
          <option key={name} value={name}>
            {language} ({name})
          </option>
        ))}
      </select>
    </label>
  );
}
