// dist/resolvers/manifest.json: the build writes it from resolvers/pipelines.ts, and the construct reads it.

import type { FieldName } from "./documents.js";

export type SourceName =
  | "table"
  | "gzip"
  | "summaries"
  | "privacy"
  | "recall"
  | "attachments"
  | "erasures"
  | "handoffs"
  | "exchange"
  | "tokens"
  | "events"
  | "none";

/** `file` is a bundle in dist/resolvers, without its extension. */
export interface SourceCall {
  readonly file: string;
  readonly source: SourceName;
}

export interface PipelineEntry {
  readonly file: string;
  readonly steps: readonly SourceCall[];
}

export type ResolverManifest = Record<FieldName, SourceCall | PipelineEntry>;
