import { createContext, useContext } from "react";
import type { ChatConnection } from "../browser/index.js";
import type { Words } from "./words.js";

export interface Widget {
  readonly chat: ChatConnection;
  readonly words: Words;
  /** Tells the customer, for a few seconds, that something they did has failed. */
  readonly complain: (error: unknown) => void;
  /** For a button that is about to go, which would leave the keyboard's focus nowhere. */
  readonly keepFocus: () => void;
}

export const WidgetContext = createContext<Widget | undefined>(undefined);

export function useWidget(): Widget {
  const widget = useContext(WidgetContext);
  if (!widget) throw new Error("This part must be inside the widget's panel.");
  return widget;
}
