interface LambdaGlobals {
  readonly awslambda?: { readonly InvokeStore?: { getXRayTraceId(): string | undefined } };
}

/** Lambda's own segment, if this is an invocation that X-Ray has sampled. */
export function invocation(): { readonly traceId: string; readonly id: string } | undefined {
  const header =
    (globalThis as LambdaGlobals).awslambda?.InvokeStore?.getXRayTraceId() ?? process.env._X_AMZN_TRACE_ID;
  const fields = new URLSearchParams(header?.replaceAll(";", "&"));
  const [traceId, id] = [fields.get("Root"), fields.get("Parent")];
  return traceId && id && fields.get("Sampled") === "1" ? { traceId, id } : undefined;
}
