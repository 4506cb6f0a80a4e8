import { endingOf, PDF } from "../../client/attachments/endings.js";
import { IMAGE_TYPES, type StoredAttachment } from "../../model/attachments.js";

/** What would lead out of a folder, break a header, or disguise an extension by reversing the text. */
const UNSAFE = /[/\\\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;

/**
 * Adds an extension to an image or a PDF that has none, since that is how a computer chooses what
 * opens a saved file.
 */
function withEnding(name: string, mediaType: string): string {
  const needsOne = [...IMAGE_TYPES, PDF].includes(mediaType) && !endingOf(name);
  return needsOne ? mediaType.replace(/^.*\//, () => `${name}.`) : name;
}

/** A Content-Disposition header that has a browser save a file, under its name as far as that is safe. */
export function dispositionOf({ name = "", mediaType }: StoredAttachment): string {
  const safe = withEnding(name.replace(UNSAFE, "_").replace(/^[.\s]+/, "") || "file", mediaType);
  const encoded = encodeURIComponent(safe).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `attachment; filename="${safe.replace(/[^\w. -]/gu, "_")}"; filename*=UTF-8''${encoded}`;
}
