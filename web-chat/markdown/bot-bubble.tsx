// A bot's reply, which a customer can steer. It may format text, and may not load or run anything.
// The widget and the console both show it this way, so that an agent sees what the customer saw.

import { Image } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { removeEndMarks, withEndsMarked } from "./bare-links.js";

/** Past these, the parser can take seconds or run out of stack, so the reply is shown as it was written. */
const MAX_LENGTH = 10_000;
const MAX_DEPTH = 24;
const DEEPLY_NESTED_LINE = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){12}/m;

interface Tree {
  readonly children?: readonly Tree[];
}

function refuseDeep({ children = [] }: Tree, depth: number): void {
  if (depth > MAX_DEPTH) throw new RangeError("The Markdown is nested too deeply.");
  for (const child of children) refuseDeep(child, depth + 1);
}

/** A relative address would lead into the page itself, such as to another conversation in the console. */
const safeUrl = (url: string): string | undefined => (/^(https?:\/\/|mailto:)/i.test(url) ? url : undefined);

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** A real heading would join the page's own outline. */
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return (
    <p>
      <strong>{children}</strong>
    </p>
  );
}

const ImageWord = createContext("Image");

/** Loading an image would tell its host that the conversation was read, and whatever its address holds. */
function ImageName({ alt, src }: { alt?: string; src?: string }): ReactNode {
  const word = useContext(ImageWord);
  return (
    <span title={src}>
      <Image /> {alt ? `${word}: ${alt}` : word}
    </span>
  );
}

const COMPONENTS: Components = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
  a: Link,
  img: ImageName,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  table: ({ children }) => (
    <div className="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

function formatted(text: string): ReactNode {
  if (text.length > MAX_LENGTH || DEEPLY_NESTED_LINE.test(text)) return undefined;
  try {
    // Called as a function, so that its failure can be caught here.
    return Markdown({
      children: withEndsMarked(text),
      components: COMPONENTS,
      urlTransform: safeUrl,
      remarkPlugins: [
        // "3~5 days, or 7~9" holds ranges, and strikes nothing out.
        [remarkGfm, { singleTilde: false }],
        // Without it, **『書名』**は stays as asterisks.
        remarkCjkFriendly,
        () => (tree: Tree) => refuseDeep(tree, 0),
        () => removeEndMarks,
      ],
    });
  } catch {
    return undefined;
  }
}

export const BotBubble = memo(function BotBubble({
  text,
  imageWord = "Image",
}: {
  text: string;
  imageWord?: string;
}): ReactNode {
  const markdown = formatted(text);
  return (
    <div className={markdown ? "bubble markdown" : "bubble"} dir="auto">
      <ImageWord.Provider value={imageWord}>{markdown ?? text}</ImageWord.Provider>
    </div>
  );
});
