import type { Outcome, Resource, Template } from "../types.js";

export interface Mapping {
  readonly EventSourceArn: string;
  readonly FunctionName: string;
  readonly Enabled?: boolean;
  readonly BatchSize?: number;
  readonly MaximumRetryAttempts?: number;
  readonly FunctionResponseTypes?: readonly string[];
  readonly FilterCriteria?: { readonly Filters?: readonly { readonly Pattern: string }[] };
}

export function mappingsOf(template: Template, service: "sqs" | "dynamodb"): Resource<Mapping>[] {
  return template
    .resources<Mapping>("AWS::Lambda::EventSourceMapping")
    .filter(
      ({ properties }) => properties.Enabled !== false && properties.EventSourceArn.split(":")[2] === service,
    );
}

/** Which of a batch's items failed. A report that names an unknown item fails them all, as on AWS. */
export function failedItems(
  mapping: Mapping,
  ids: readonly string[],
  outcome: Outcome<unknown>,
): Set<string> {
  if (!outcome.ok) return new Set(ids);
  if (!mapping.FunctionResponseTypes?.includes("ReportBatchItemFailures")) return new Set();
  const report = (outcome.value as { batchItemFailures?: unknown } | null)?.batchItemFailures ?? [];
  if (!Array.isArray(report)) return new Set(ids);
  const named = (report as ({ itemIdentifier?: string } | null)[]).map(
    (entry) => entry?.itemIdentifier ?? "",
  );
  return new Set(named.every((id) => ids.includes(id)) ? named : ids);
}
