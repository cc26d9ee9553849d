// What players will get of a release that is about to be cut.
import type { ReactNode } from "react";
import { api, body, type Schemas } from "../api/client";
import { inProject } from "../project/project";
import { bytes, count } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";

const MOST_SHOWN = 200;

interface Item {
  path: string;
  size?: number;
}

const sizeOf = (items: Item[]): string => bytes(items.reduce((sum, { size = 0 }) => sum + size, 0));

/** A row for each file at the top, and one for each top folder, which opens to its files. */
function Files({ label, items }: { label: string; items: Item[] }): ReactNode {
  const folders = new Map<string, Item[]>();
  for (const item of items.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const top = item.path.slice(0, item.path.indexOf("/") + 1) || item.path;
    if (!folders.get(top)?.push(item)) folders.set(top, [item]);
  }
  const row = ({ path, size }: Item): ReactNode => (
    <div key={path} className="row">
      <span className="clip grow" title={path}>
        {path}
      </span>
      {size !== undefined && <span className="dim">{bytes(size)}</span>}
    </div>
  );
  const rest = (length: number): ReactNode =>
    length > MOST_SHOWN && <p className="dim">and {length - MOST_SHOWN} more</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section className="shipment scroll" aria-label={label} tabIndex={0}>
      {[...folders].slice(0, MOST_SHOWN).map(([top, inside]) =>
        top.endsWith("/") ? (
          <details key={top}>
            <summary>
              {top}{" "}
              <span className="dim">
                {count(inside.length, "file")}
                {inside[0]?.size !== undefined && `, ${sizeOf(inside)}`}
              </span>
            </summary>
            {inside.slice(0, MOST_SHOWN).map(row)}
            {rest(inside.length)}
          </details>
        ) : (
          inside.map(row)
        ),
      )}
      {rest(folders.size)}
    </section>
  );
}

export function Shipment({ release }: { release: Schemas["NewRelease"] }): ReactNode {
  const load = useLoad(async () => {
    const wanted = { ...inProject(), body: { ...release, dryRun: true } };
    return (await body(api.POST("/api/v1/projects/{project}/releases", wanted))) as Schemas["ReleasePreview"];
  }, [JSON.stringify(release)]);
  return (
    <Loaded load={load}>
      {({ files, leftOut }) => (
        <>
          <strong>
            Players will get {count(files.length, "file")}, {sizeOf(files)}
          </strong>
          <Files label="What players will get" items={files} />
          {leftOut.length > 0 ? (
            <>
              <strong>The ship patterns leave out {count(leftOut.length, "file")}</strong>
              <Files label="What is left out" items={leftOut.map((path) => ({ path }))} />
            </>
          ) : (
            !release.base && (
              <p className="dim">
                Nothing is left out. To keep files from players, list <code>ship</code> patterns in backlot.json.
              </p>
            )
          )}
        </>
      )}
    </Loaded>
  );
}
