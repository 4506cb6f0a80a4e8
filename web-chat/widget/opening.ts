import { withStorage } from "../browser/page.js";

const KEY = "manga-chat:v1:open";

/** There the panel fills the screen. styles/frame.css has the same query. */
export function isSmallScreen(): boolean {
  return matchMedia("(width <= 480px), (height <= 480px)").matches;
}

export function rememberOpen(isOpen: boolean): void {
  withStorage((storage) => (isOpen ? storage.setItem(KEY, "true") : storage.removeItem(KEY)));
}

/** An open panel follows the customer to the next page, unless it would cover that page. */
export function staysOpen(): boolean {
  return !isSmallScreen() && withStorage((storage) => storage.getItem(KEY)) === "true";
}
