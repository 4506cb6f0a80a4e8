import { type IamField, OPERATIONS } from "../../model/operations.js";
import { isMemoryError, kindOf } from "../errors.js";
import { invocation } from "./x-ray.js";

interface Span {
  setStatus(status: { code: number; message?: string }): unknown;
  spanContext?(): { readonly traceId: string };
  end(): void;
}

type Attributes = Record<string, string | undefined>;

/** The part of an OpenTelemetry `Tracer` that the client uses. */
export interface Tracer {
  startActiveSpan<Work extends (span: Span) => unknown>(
    name: string,
    options: { kind: number; attributes: Attributes },
    work: Work,
  ): ReturnType<Work>;
}

const SPAN_KIND_CLIENT = 2;
const SPAN_STATUS_ERROR = 2;

/** The kind of item that a field mainly reads or writes, judging by its result. */
export function itemTypeOf(field: IamField): string {
  const types: readonly string[] = OPERATIONS[field].types;
  return ["Turn", "Summary", "Erasure"].find((type) => types.includes(type))?.toUpperCase() ?? "META";
}

/** A tracer that has no provider gives an id of zeros. */
function traceIdOf(span?: Span): string | undefined {
  const traceId = span?.spanContext?.().traceId ?? "";
  return /[^0]/.test(traceId) ? traceId : invocation()?.traceId;
}

/** `work` gets the id of the active trace: the tracer's, or else that of Lambda's X-Ray. */
export function traced<Result>(
  tracer: Tracer | undefined,
  name: string,
  attributes: Attributes,
  work: (traceId?: string) => Promise<Result>,
): Promise<Result> {
  if (!tracer) return work(traceIdOf());
  return tracer.startActiveSpan(`memory.${name}`, { kind: SPAN_KIND_CLIENT, attributes }, async (span) => {
    try {
      return await work(traceIdOf(span));
    } catch (error) {
      const message = isMemoryError(error) ? error.errorType : kindOf(error);
      span.setStatus({ code: SPAN_STATUS_ERROR, message });
      throw error;
    } finally {
      span.end();
    }
  });
}
