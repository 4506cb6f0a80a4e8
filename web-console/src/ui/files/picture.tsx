import { useEffect, useRef, useState, type ReactNode } from "react";
import { urlOf, type FileRef } from "../../api/files.js";

interface PictureProps extends FileRef {
  readonly name: string;
  readonly onFail: () => void;
}

/** Asks for its URL as it comes into view, since a URL lasts only minutes. It fills a frame of a fixed size. */
export function Picture({ sessionId, responseId, id, name, onFail }: PictureProps): ReactNode {
  const frame = useRef<HTMLSpanElement>(null);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      urlOf({ sessionId, responseId, id }).then((found) => (found ? setUrl(found) : onFail()), onFail);
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [sessionId, responseId, id, onFail]);
  return (
    <span ref={frame} className="picture">
      {url ? <img src={url} alt={name} onError={onFail} /> : <span className="spinner" />}
    </span>
  );
}
