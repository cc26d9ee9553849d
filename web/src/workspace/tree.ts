export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** Undefined for a file. */
  isOpen?: boolean;
}

interface Folder {
  folders: Map<string, Folder>;
  files: string[];
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The rows that show, folders first. */
export function rowsOf(paths: Iterable<string>, isOpen: (folder: string) => boolean): TreeRow[] {
  const root: Folder = { folders: new Map(), files: [] };
  for (const path of paths) {
    const names = path.split("/");
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const inner = folder.folders.get(name) ?? { folders: new Map(), files: [] };
      folder.folders.set(name, inner);
      folder = inner;
    }
    folder.files.push(names.at(-1) ?? "");
  }

  const rows: TreeRow[] = [];
  function visit({ folders, files }: Folder, prefix: string, depth: number): void {
    for (const [name, inner] of [...folders].sort(([a], [b]) => byName(a, b))) {
      const row = { path: prefix + name, name, depth, isOpen: isOpen(prefix + name) };
      rows.push(row);
      if (row.isOpen) visit(inner, `${row.path}/`, depth + 1);
    }
    for (const name of files.sort(byName)) rows.push({ path: prefix + name, name, depth });
  }
  visit(root, "", 0);
  return rows;
}
