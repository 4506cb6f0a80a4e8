// `manga-memory/widget`: defines <manga-chat>. It is written for React, and built with Preact.

import { createRoot, type Root } from "react-dom/client";
import { type ChatConnection, connectChat } from "../browser/index.js";
import { App } from "./app.js";
import type { MangaChatElement } from "./element.js";
import { staysOpen } from "./opening.js";
import styles from "./styles/index.css?inline";
import { wordsFor } from "./words.js";

function define(): void {
  // A constructed sheet needs no `unsafe-inline` in the page's Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);

  class MangaChat extends HTMLElement implements MangaChatElement {
    static readonly observedAttributes = ["endpoint", "inline", "open", "lang", "heading", "greeting"];

    declare pageContext: MangaChatElement["pageContext"];
    declare fetch: MangaChatElement["fetch"];
    readonly #shadow = this.attachShadow({ mode: "open" });
    #root: Root | undefined;
    #chat: ChatConnection | undefined;

    get chat(): ChatConnection | undefined {
      return this.#chat;
    }

    connectedCallback(): void {
      this.#shadow.adoptedStyleSheets = [sheet];
      if (staysOpen()) this.toggleAttribute("open", true);
      this.#root = createRoot(this.#shadow);
      this.#chat = connectChat({
        endpoint: this.getAttribute("endpoint") ?? "/chat",
        pageContext: () => this.pageContext,
        fetch: (url, init) => (this.fetch ?? fetch)(url, init),
      });
      this.#render();
    }

    disconnectedCallback(): void {
      this.#root?.unmount();
      this.#chat?.close();
      this.#root = this.#chat = undefined;
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (name === "endpoint" && before !== now && this.#root) {
        this.disconnectedCallback();
        this.connectedCallback();
      } else this.#render();
    }

    #render(): void {
      if (!this.#chat) return;
      const words = wordsFor(this.closest("[lang]")?.getAttribute("lang") || navigator.language);
      this.#root?.render(
        <App
          chat={this.#chat}
          words={words}
          heading={this.getAttribute("heading") ?? words.heading}
          greeting={this.getAttribute("greeting") ?? words.greeting}
          isInline={this.hasAttribute("inline")}
          isOpen={this.hasAttribute("open")}
          setOpen={(isOpen) => this.toggleAttribute("open", isOpen)}
        />,
      );
    }
  }
  customElements.define("manga-chat", MangaChat);
}

// A framework may import this on the server too, and a page may load it twice.
if ("customElements" in globalThis && !customElements.get("manga-chat")) define();
