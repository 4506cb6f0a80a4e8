import { ArrowUp, FileText, Paperclip, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { IMAGE_TYPES } from "../../model/attachments.js";
import { checkFiles } from "../browser/files.js";
import { Preview } from "./attachment.js";
import { useWidget } from "./context.js";

/** The key code of any key that an input method has taken. */
const IN_INPUT_METHOD = 229;

function sends({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari ends the composition before its Enter arrives.
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing && nativeEvent.keyCode !== IN_INPUT_METHOD;
}

export function Composer({ onSent }: { onSent: () => void }): ReactNode {
  const { chat, words, complain } = useWidget();
  const [text, setText] = useState("");
  const [files, setFiles] = useState<readonly File[]>([]);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);

  function attach(chosen: FileList | null): void {
    const all = [...files, ...(chosen ?? [])];
    try {
      checkFiles(all);
      setFiles(all);
    } catch (error) {
      complain(error);
    }
    box.current?.focus();
  }

  function send(): void {
    try {
      chat.send(text.trim(), files);
      setText("");
      setFiles([]);
      onSent();
    } catch (error) {
      complain(error);
    }
    box.current?.focus();
  }

  // A file may be dropped anywhere on the panel. The browser would otherwise leave the page to show it.
  useEffect(() => {
    const panel = box.current?.closest<HTMLElement>(".panel");
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") attach(event.dataTransfer.files);
    };
    const mounted = new AbortController();
    for (const type of ["dragover", "drop"] as const)
      panel?.addEventListener(type, onDrag, { signal: mounted.signal });
    return () => mounted.abort();
  });

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  return (
    <div className="composer" part="composer">
      {files.length > 0 && (
        <ul className="chosen">
          {files.map((file, index) => (
            <li key={`${index}:${file.name}`}>
              {IMAGE_TYPES.includes(file.type) ? <Preview blob={file} name={words.image} /> : <FileText />}
              <bdi>{file.name}</bdi>
              <button
                className="icon"
                aria-label={words.remove(file.name)}
                onClick={() => {
                  setFiles(files.toSpliced(index, 1));
                  box.current?.focus();
                }}
              >
                <X />
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="entry">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          enterKeyHint="send"
          aria-label={words.message}
          placeholder={words.placeholder}
          value={text}
          onChange={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={(event) => {
            if (!sends(event)) return;
            event.preventDefault();
            send();
          }}
          onPaste={(event) => {
            // Copied cells or paragraphs come with a picture of themselves, which nobody means to send.
            if (event.clipboardData.files.length === 0 || event.clipboardData.types.includes("text/rtf"))
              return;
            event.preventDefault();
            attach(event.clipboardData.files);
          }}
        />
        <button className="icon" aria-label={words.attach} onClick={() => picker.current?.click()}>
          <Paperclip />
        </button>
        <button
          className="send"
          aria-label={words.send}
          disabled={!text.trim() && files.length === 0}
          onClick={send}
        >
          <ArrowUp />
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attach(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </div>
  );
}
