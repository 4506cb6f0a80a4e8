import { Paperclip } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { FILE_LIMITS, type Attaching } from "../../state/attaching.js";
import type { Conversation } from "../../state/conversation.js";
import { DraftFileList } from "../files/chip.js";
import { useStore } from "../hooks.js";
import { IconButton, Problem } from "../parts.js";

const REFUSALS_SHOWN = 3;

interface AttachProps {
  readonly attaching: Attaching;
  readonly onChosen: () => void;
}

export function AttachButton({ attaching, onChosen }: AttachProps): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        icon={Paperclip}
        label={`Attach up to ${FILE_LIMITS}`}
        onClick={() => chooser.current?.click()}
      />
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attaching.add([...(target.files ?? [])]);
          target.value = "";
          onChosen();
        }}
      />
    </>
  );
}

/** The files in the reply box, and why any were left out. */
export function Attached({
  conversation,
  onRemoved,
}: {
  conversation: Conversation;
  onRemoved: () => void;
}): ReactNode {
  const { attaching } = conversation;
  const { files } = useStore(conversation);
  const { refusals } = useStore(attaching);
  const shown = refusals.slice(0, REFUSALS_SHOWN);
  if (refusals.length > shown.length) shown.push(`Nor were ${refusals.length - shown.length} more.`);
  return (
    <>
      <DraftFileList
        files={files}
        onRemove={(id) => {
          attaching.remove(id);
          onRemoved();
        }}
      />
      {shown.map((message, position) => (
        <Problem key={position} message={message} />
      ))}
    </>
  );
}
