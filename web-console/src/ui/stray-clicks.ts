// A click often takes its control away: Claim becomes the reply box, and on a phone Resolve becomes the inbox.
// The second half of a double click was meant for that control, and must not act on whatever took its place.

import { useEffect } from "react";

const DOUBLE_CLICK_MS = 500;
/** A finger lands less exactly than a mouse. */
const SAME_SPOT_PX = { mouse: 16, finger: 48 };
/** How long a slow request may take to remove the control that started it. */
const WATCH_MS = 10_000;

interface Click {
  readonly control: Element;
  readonly x: number;
  readonly y: number;
  readonly by: keyof typeof SAME_SPOT_PX;
  /** When the control was last seen at that spot. */
  seenAt: number;
}

const isStillThere = ({ control, x, y }: Click): boolean => control.contains(document.elementFromPoint(x, y));

function ignoreStrayClicks(signal: AbortSignal): void {
  let last: Click | undefined;
  let isPressStray = false;

  const isNear = ({ clientX, clientY }: MouseEvent, { x, y, by }: Click): boolean =>
    Math.hypot(clientX - x, clientY - y) < SAME_SPOT_PX[by];

  function watch(click: Click, until: number): void {
    if (click !== last || performance.now() > until || !isStillThere(click)) return;
    click.seenAt = performance.now();
    requestAnimationFrame(() => watch(click, until));
  }

  function swallow(event: MouseEvent): void {
    event.preventDefault();
    event.stopPropagation();
  }

  function onPress(event: MouseEvent): void {
    // The system counts a double click by its user's own setting, which may be slower than ours.
    const isSoon = !!last && (event.detail > 1 || event.timeStamp - last.seenAt < DOUBLE_CLICK_MS);
    isPressStray = !!last && isSoon && isNear(event, last) && !isStillThere(last);
    // The press, and not the click, is what would take the focus out of the reply box.
    if (isPressStray) swallow(event);
    else last = undefined;
  }

  function onClick(event: PointerEvent): void {
    const isByPointer = event.detail > 0;
    if (!isByPointer) return;
    if (isPressStray) swallow(event);
    const control = (event.target as Element).closest("a, button");
    if (isPressStray || !control) return;
    const by = event.pointerType === "touch" ? "finger" : "mouse";
    last = { control, x: event.clientX, y: event.clientY, by, seenAt: performance.now() };
    watch(last, last.seenAt + WATCH_MS);
  }

  const forget = (): void => (last = undefined);
  const options = { capture: true, signal };
  addEventListener("mousedown", onPress, options);
  addEventListener("click", onClick, options);
  addEventListener("input", forget, options);
  addEventListener("keydown", forget, options);
}

export function useStrayClickGuard(): void {
  useEffect(() => {
    const listening = new AbortController();
    ignoreStrayClicks(listening.signal);
    return () => listening.abort();
  }, []);
}
