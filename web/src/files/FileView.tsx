// Picks what shows a file: its kind's editor, the text editor, or a preview.
import { Download, Ellipsis, File } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, useCallback, useMemo, useState } from "react";
import { DocumentContext } from "../document/hooks";
import { openDocument } from "../document/opening";
import type { ViewerProps } from "../document/viewer";
import { KINDS } from "../editors/kinds";
import { isClipFile, isConversion, isModel, isPicture, isSound, isText } from "../project/paths";
import { type FileEntry, fileUrl, useProject } from "../project/project";
import { fileTab, useRoute } from "../session/route";
import { Button } from "../ui/Button";
import { bytes } from "../ui/format";
import { Boundary } from "../ui/Loaded";
import { Menu } from "../ui/Menu";
import { Empty } from "../ui/Notice";
import { EditorFrame } from "./EditorFrame";
import { FileHeading } from "./FileHeading";
import { downloadCommand, fileCommands } from "./file-commands";
import { closeTab } from "./tabs";

const ModelView = lazy(() => import("../scene/ModelView"));
const LONGEST_TEXT = 4e6;

const viewerOf = (file?: FileEntry): ComponentType<ViewerProps> | undefined =>
  file?.kind ? KINDS[file.kind].viewer : undefined;

function Preview({ file, showText }: { file: FileEntry; showText: () => void }): ReactNode {
  const { path, revision, size } = file;
  const close = useCallback(() => closeTab(fileTab(path)), [path]);
  const Viewer = viewerOf(file);
  if (Viewer) return <Viewer file={file} showText={showText} close={close} />;
  const source = fileUrl(path, { revision });
  if (isModel(path) || isClipFile(path) || isConversion(path)) return <ModelView key={revision} path={path} />;
  if (isPicture(path)) return <img className="picture grow" src={source} alt={path} />;
  if (isSound(path))
    return (
      <div className="empty">
        {/* biome-ignore lint/a11y/useMediaCaption: it is whatever the user stored */}
        <audio controls src={source} />
      </div>
    );
  const actions = (
    <>
      <Button icon={Download} onClick={downloadCommand(path).run}>
        Download
      </Button>
      {size < LONGEST_TEXT && <Button onClick={showText}>Open as text</Button>}
    </>
  );
  return (
    <Empty icon={File} title="There is no preview of this file" actions={actions}>
      It is kept as it came: {bytes(size)}.
    </Empty>
  );
}

function Editor({ path, file }: { path: string; file?: FileEntry }): ReactNode {
  const document = useMemo(() => openDocument(path), [path, file?.kind]);
  return (
    <DocumentContext value={document}>
      <EditorFrame key={document.kind} editor={document.kind ? KINDS[document.kind].editor : undefined} />
    </DocumentContext>
  );
}

export default function FileView({ path }: { path: string }): ReactNode {
  const file = useProject(({ files }) => files.get(path));
  const [wantsText, setWantsText] = useState(false);
  // A viewer can't point at a value, so a link to one opens the text.
  const isPointedAt = useRoute(({ tab, query }) => tab === fileTab(path) && query.show !== undefined);
  if (isPointedAt && !wantsText && viewerOf(file)) setWantsText(true);
  if (!file || (file.kind && !viewerOf(file)) || wantsText || (isText(path) && file.size < LONGEST_TEXT))
    return <Editor path={path} file={file} />;
  return (
    <>
      <div className="toolbar">
        <FileHeading path={path} />
        <span className="dim">{bytes(file.size)}</span>
        <Menu groups={() => fileCommands(path)}>
          <Button icon={Ellipsis} label="More" />
        </Menu>
      </div>
      <Boundary>
        <Preview file={file} showText={() => setWantsText(true)} />
      </Boundary>
    </>
  );
}
