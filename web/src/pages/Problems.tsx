import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FileLink } from "../files/FileLink";
import { loadProblems, useProject } from "../project/project";
import { fileTab, hrefOf } from "../session/route";
import { attempt } from "../ui/attempt";
import { count } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Empty, ToneIcon } from "../ui/Notice";
import { Page } from "../ui/Section";
import { matcher } from "../ui/search";

const MOST_SHOWN = 500;

export default function Problems(): ReactNode {
  const problems = useProject((project) => project.problems);
  const areKnown = useProject((project) => project.areProblemsKnown);
  const fault = useProject((project) => project.problemsFault);
  const [search, setSearch] = useState("");
  const matches = matcher(search);
  const found = problems.filter(({ path, severity, message }) => matches(`${path} ${severity} ${message}`));
  const shown = found.slice(0, MOST_SHOWN);
  if (!areKnown) return <Loaded load={{ fault, reload: () => attempt(loadProblems) }}>{() => null}</Loaded>;
  if (problems.length === 0)
    return (
      <Empty icon={CircleCheck} title="No problems">
        Every document is sound, and everything that they refer to is in the project.
      </Empty>
    );
  return (
    <Page
      title="Problems"
      text={`${count(problems.length, "finding")} in the saved files.`}
      actions={
        <input
          type="search"
          aria-label="Search problems"
          placeholder="Search"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
    >
      {[...new Set(shown.map(({ path = "" }) => path))].map((path) => (
        <div key={path} className="card">
          <FileLink path={path} />
          <ul>
            {shown
              .filter((each) => each.path === path)
              .map(({ severity, message, pointer, line, column }) => (
                <li key={pointer + message}>
                  <a
                    className="choice"
                    href={hrefOf(fileTab(path), { show: pointer, line: `${line}`, column: `${column}` })}
                  >
                    <ToneIcon tone={severity} /> <span className="grow">{message}</span>
                    <span className="dim figure">
                      {line}:{column}
                    </span>
                  </a>
                </li>
              ))}
          </ul>
        </div>
      ))}
      {found.length === 0 && <p className="dim">Nothing matches.</p>}
      {found.length > MOST_SHOWN && (
        <p className="dim">There are {found.length - MOST_SHOWN} more. Search to narrow them.</p>
      )}
    </Page>
  );
}
