/** The source of each `manga-memory/<name>` in package.json's exports. */
export const ENTRY_POINTS = {
  client: "client/index.ts",
  cdk: "cdk/index.ts",
  langchain: "client/frameworks/langchain.ts",
  ai: "client/frameworks/ai.ts",
  "langchain-agent": "client/frameworks/langchain-agent.ts",
  "openai-agents": "client/frameworks/openai-agents.ts",
  testing: "testing/index.ts",
};

/** What an import of client/index.ts becomes in an integration, so that there is one `MemoryError` class. */
export const CLIENT = "manga-memory/client";
