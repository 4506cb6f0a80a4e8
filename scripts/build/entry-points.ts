/** The source of each `manga-memory/<name>` in package.json's exports. */
export const ENTRY_POINTS = {
  client: "client/index.ts",
  cdk: "cdk/index.ts",
  langchain: "client/frameworks/langchain.ts",
  ai: "client/frameworks/ai.ts",
  "langchain-agent": "client/frameworks/langchain-agent.ts",
  "openai-agents": "client/frameworks/openai-agents.ts",
  testing: "testing/index.ts",
  server: "web-chat/server/index.ts",
  browser: "web-chat/browser/index.ts",
};

/** `manga-memory/widget` exports nothing, and has a bundle of its own. These are its types. */
export const WIDGET_TYPES = "web-chat/widget/element.ts";

/** What an import of client/index.ts becomes in an integration, so that there is one `MemoryError` class. */
export const CLIENT = "manga-memory/client";
