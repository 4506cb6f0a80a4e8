import type { Permission } from "../aws-json.js";
import { ACCOUNT_ID, REGION } from "../template/identity.js";

interface Request {
  readonly TableName?: string;
  readonly IndexName?: string;
  readonly RequestItems?: Readonly<Record<string, unknown>>;
}

/** A call needs its action on each table it names, or on the index that it reads. */
export function permissionsFor(
  action: string,
  { TableName, IndexName, RequestItems }: Request,
): Permission[] {
  const batched = action.startsWith("Batch") ? Object.keys(RequestItems ?? {}) : [];
  const readsIndex = IndexName !== undefined && (action === "Query" || action === "Scan");
  return (batched.length > 0 ? batched : [TableName ?? "*"]).map((table) => ({
    action: `dynamodb:${action}`,
    resource: `arn:aws:dynamodb:${REGION}:${ACCOUNT_ID}:table/${table}${readsIndex ? `/index/${IndexName}` : ""}`,
  }));
}
