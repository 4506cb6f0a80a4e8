/** The JSON protocol that DynamoDB, SQS and Secrets Manager share. */
import type { Iam, Outcome } from "./types.js";

export interface Reply<Body = object> {
  readonly status: number;
  readonly body: Body;
}

export interface Permission {
  readonly action: string;
  readonly resource: string;
}

export interface JsonService {
  /** What a role must be granted to make this call. */
  permissionsFor(action: string, request: object): Permission[];
  send(action: string, request: object): Promise<Reply>;
}

export function failure(type: string, message: string, status = 400): Reply {
  return { status, body: { __type: type, message } };
}

/** Sends the call if the template grants it to the role. */
export function sendAs(
  iam: Iam,
  roleArn: string,
  service: JsonService,
  action: string,
  request: object,
): Promise<Reply> {
  const missing = service
    .permissionsFor(action, request)
    .find((permission) => !iam.allows(roleArn, permission.action, permission.resource));
  if (!missing) return service.send(action, request);
  return Promise.resolve(failure("AccessDeniedException", denial(roleArn, missing)));
}

export function denial(roleArn: string, { action, resource }: Permission): string {
  return `User: ${roleArn} is not authorized to perform: ${action} on resource: ${resource}`;
}

export function toOutcome<Value>({ status, body }: Reply): Outcome<Value> {
  if (status === 200) return { ok: true, value: body as Value };
  const { __type = "InternalFailure", message, Message } = body as Record<string, string | undefined>;
  return { ok: false, type: __type.replace(/.*#/, ""), message: message ?? Message ?? `HTTP ${status}` };
}

/** The body of a call that the stack makes for itself, and that has to succeed. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller knows the reply's shape
export function expectSuccess<Value>(reply: Reply): Value {
  const outcome = toOutcome<Value>(reply);
  if (!outcome.ok) throw new Error(`${outcome.type}: ${outcome.message}`);
  return outcome.value;
}

export function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
