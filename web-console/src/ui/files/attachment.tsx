import { Download } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { Attachment, NotKept } from "../../../../model/api.js";
import { IMAGE_TYPES } from "../../../../model/attachments.js";
import { ExplainedError } from "../../api/errors.js";
import { download, type FileRef } from "../../api/files.js";
import { Dialog } from "../dialog.js";
import { useAction } from "../hooks.js";
import { IconButton, Problem } from "../parts.js";
import { saveFile } from "../save-file.js";
import { FileChip, fileNameOf } from "./chip.js";
import { Picture } from "./picture.js";

const NOT_KEPT: Record<NotKept, string> = {
  OUTAGE: "It came during an outage. Ask for it again.",
  TOO_LARGE: "It was too large.",
  MISSING: "Its contents were not stored.",
  UPLOADING: "It has not finished uploading.",
};

interface AttachmentProps {
  readonly file: Attachment;
  readonly at: FileRef;
}

/** In an <img>, under an image's type, so a page or an SVG that claims to be a photo only fails to load. */
function Photo({ file, at }: AttachmentProps): ReactNode {
  const [view, setView] = useState<"small" | "large" | "failed">("small");
  const onFail = useCallback(() => setView("failed"), []);
  const name = fileNameOf(file);
  return (
    <>
      {view === "failed" ? (
        <p className="picture muted small">
          This could not be shown as an image.
          <button className="link" onClick={() => setView("small")}>
            Try again
          </button>
        </p>
      ) : (
        <button aria-label={`Enlarge ${name}`} onClick={() => setView("large")}>
          <Picture {...at} name={name} onFail={onFail} />
        </button>
      )}
      {view === "large" && (
        <Dialog title={name} onClose={() => setView("small")}>
          <Picture {...at} name={name} onFail={onFail} />
        </Dialog>
      )}
    </>
  );
}

export function AttachmentView({ file, at }: AttachmentProps): ReactNode {
  const { run, isBusy, error } = useAction();
  const name = fileNameOf(file);
  const save = async (): Promise<void> => {
    const bytes = await download(at, file.size);
    if (!bytes) throw new ExplainedError("This file is no longer stored.");
    saveFile(name, [bytes], file.mediaType);
  };
  return (
    <div className="attachment">
      {!file.notKept && IMAGE_TYPES.includes(file.mediaType) && <Photo file={file} at={at} />}
      <FileChip file={file}>
        {!file.notKept && (
          <IconButton
            icon={Download}
            label={`Download ${name}`}
            aria-busy={isBusy}
            onClick={() => run(save)}
          />
        )}
      </FileChip>
      {file.notKept && (
        <p className="turn-mark">
          <span className="tag amber">{file.notKept === "UPLOADING" ? "Uploading" : "Not kept"}</span>
          <span>{NOT_KEPT[file.notKept]}</span>
        </p>
      )}
      <Problem message={error} />
    </div>
  );
}
