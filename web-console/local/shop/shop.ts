// The demo shop's sign-in: a cookie with no password, which cli/demo/shop.ts believes.

import type { MangaChatElement } from "../../../web-chat/widget/element.js";

const COOKIE = "shop-customer=demo-shopper";
const button = document.querySelector("#sign-in");
const widget = document.querySelector<MangaChatElement>("manga-chat");

function isSignedIn(): boolean {
  return document.cookie.split("; ").includes(COOKIE);
}

function label(): void {
  if (button) button.textContent = isSignedIn() ? "Sign out" : "Sign in";
}

button?.addEventListener("click", () => {
  document.cookie = `${COOKIE}; path=/; samesite=lax${isSignedIn() ? "; max-age=0" : ""}`;
  label();
  void widget?.chat?.refresh();
});
label();
if (widget) widget.pageContext = { page: "New volumes" };
