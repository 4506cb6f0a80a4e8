import { FileText, X } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { IMAGE_TYPES } from "../../model/attachments.js";
import type { ChatFile } from "../browser/index.js";
import { useWidget } from "./context.js";

const PREVIEW_WIDTH = 480;

interface Props {
  readonly messageId: string;
  readonly file: ChatFile;
}

/** The customer's own picture, on a canvas, because a `blob:` URL would need a looser Content-Security-Policy. */
export function Preview({ blob, name }: { blob: Blob; name: string }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    createImageBitmap(blob, { resizeWidth: PREVIEW_WIDTH }).then(
      (picture) => {
        if (!canvas.current) return;
        Object.assign(canvas.current, { width: picture.width, height: picture.height });
        canvas.current.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
      },
      // The frame stays empty, and the file is sent as it is.
      () => undefined,
    );
  }, [blob]);
  return <canvas ref={canvas} role="img" aria-label={name} />;
}

function FullSize({ url, name, onClose }: { url: string; name: string; onClose: () => void }): ReactNode {
  const { words } = useWidget();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className="full-size"
      aria-label={name}
      onClose={onClose}
      onClick={() => dialog.current?.close()}
      // Escape closes the picture, and not the panel behind it.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <button className="icon" aria-label={words.closePicture}>
        <X />
      </button>
      <img src={url} alt={name} referrerPolicy="no-referrer" />
    </dialog>
  );
}

/** Its frame has a fixed size, so that nothing moves when the picture arrives. */
function Picture({ messageId, file, onError }: Props & { onError: () => void }): ReactNode {
  const { chat, words, complain } = useWidget();
  const name = file.name || words.image;
  const { id } = file;
  // A picture that the customer has just sent is never fetched back for its thumbnail.
  const [blob] = useState(file.blob);
  const [url, setUrl] = useState<string>();
  const [openUrl, setOpenUrl] = useState<string>();
  const frame = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (blob || url || !id || !frame.current) return undefined;
    // A link lasts five minutes, so it is asked for when its picture comes into view.
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      chat.fileUrl(messageId, id).then(setUrl, onError);
    });
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [chat, messageId, id, blob, url, onError]);

  return (
    <>
      <button
        ref={frame}
        className="picture"
        aria-label={words.enlarge(name)}
        disabled={!id}
        onClick={() => id && void chat.fileUrl(messageId, id).then(setOpenUrl, complain)}
      >
        {blob && <Preview blob={blob} name={name} />}
        {url && <img src={url} alt={name} referrerPolicy="no-referrer" onError={onError} />}
      </button>
      {openUrl && <FullSize url={openUrl} name={name} onClose={() => setOpenUrl(undefined)} />}
    </>
  );
}

function sizeInWords(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/** A link of its own, so that a failed download cannot take the shop's page away. */
function save(url: string): void {
  Object.assign(document.createElement("a"), { href: url, target: "_blank", rel: "noreferrer" }).click();
}

export function Attachment({ messageId, file }: Props): ReactNode {
  const { chat, words, complain } = useWidget();
  const [isBroken, setBroken] = useState(false);
  const [onError] = useState(() => () => setBroken(true));
  const { id, blob, mediaType, size } = file;
  const isThere = id !== undefined || blob !== undefined;
  if (isThere && !isBroken && IMAGE_TYPES.includes(mediaType))
    return <Picture messageId={messageId} file={file} onError={onError} />;

  const name = file.name || words.file;
  return (
    <button
      className="file"
      title={words.download(name)}
      disabled={!id}
      onClick={() => id && void chat.fileUrl(messageId, id).then(save, complain)}
    >
      <FileText />
      <bdi>{name}</bdi> <small>{isThere ? sizeInWords(size) : words.fileMissing}</small>
    </button>
  );
}
