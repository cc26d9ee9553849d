import type { FileEntry } from "../project/project";

/** What a viewer is given. A viewer shows a file of a kind that people don't edit, such as a recording. */
export interface ViewerProps {
  file: FileEntry;
  /** Replaces the viewer with the text editor. */
  showText: () => void;
  /** Closes the file's tab. */
  close: () => void;
}
