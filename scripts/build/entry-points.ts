/** The source of each `manga-memory/<name>` in package.json's exports. */
export const ENTRY_POINTS = {
  client: "client/index.ts",
  cdk: "cdk/index.ts",
  langchain: "client/langchain.ts",
  ai: "client/ai.ts",
};

/** What an import of client/index.ts becomes in an integration, so that there is one `MemoryError` class. */
export const CLIENT = "manga-memory/client";
