// A recording's own tab. It hands over to the debugger in the tab of the recording's graph.
import { Disc3 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { createFile } from "../../debugger/recordings";
import { asList, asObject, asText, parse } from "../../document/json";
import type { ViewerProps } from "../../document/viewer";
import { readText, useMayWrite, useProject } from "../../project/project";
import { fileTab, go, hrefOf } from "../../session/route";
import { Button } from "../../ui/Button";
import { Loaded, Loading, useLoad } from "../../ui/Loaded";
import { Empty } from "../../ui/Notice";
import { useIsVisible } from "../../ui/visible";

export default function RecordingView({ file: { path, revision }, showText, close }: ViewerProps): ReactNode {
  const load = useLoad(
    async () => asObject(parse(await readText(path, useProject.getState().seq, null))),
    [path, revision],
  );
  const graph = asText(load.value?.graph);
  const hasGraph = useProject(({ files }) => files.get(graph)?.kind === "graphs");
  const isVisible = useIsVisible();
  const mayWrite = useMayWrite();
  useEffect(() => {
    if (!hasGraph || !isVisible) return;
    // In place of this tab's address, so that Back doesn't lead here and forward again.
    history.replaceState(null, "", hrefOf(fileTab(graph), { recording: path }));
    go(fileTab(graph), { recording: path });
    close();
  }, [hasGraph, isVisible, graph, path, close]);
  if (hasGraph) return <Loading />;
  const carried = asText(asObject(asList(load.value?.graphs).at(-1)).text);
  const actions = (
    <>
      {graph && carried && mayWrite && (
        <Button onClick={() => createFile(graph, carried)}>Restore the graph from it</Button>
      )}
      <Button onClick={showText}>Open as text</Button>
    </>
  );
  return (
    <Loaded load={load}>
      {() => (
        <Empty icon={Disc3} title="This recording has no graph to open in" actions={actions}>
          {graph
            ? `It was made with ${graph}, which the project does not have.`
            : "It does not say which graph it was made with."}
        </Empty>
      )}
    </Loaded>
  );
}
