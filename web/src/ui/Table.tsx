import type { Key, ReactNode } from "react";

interface TableProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => Key;
  /** By heading. */
  columns: Record<string, (item: Item) => ReactNode>;
  actions?: (item: Item) => ReactNode;
  /** Shown in place of a table with no rows. */
  empty: ReactNode;
}

/** A short list to read. Grid is for long ones, and for editing. */
export function Table<Item>({ label, items, keyOf, columns, actions, empty }: TableProps<Item>): ReactNode {
  if (items.length === 0) return typeof empty === "string" ? <p className="dim">{empty}</p> : empty;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} className="capital">
              {heading}
            </th>
          ))}
          {actions && (
            <th>
              <span className="unseen">Actions</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={keyOf(item)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading}>{cell(item)}</td>
            ))}
            {actions && (
              <td className="actions">
                <div className="row">{actions(item)}</div>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
