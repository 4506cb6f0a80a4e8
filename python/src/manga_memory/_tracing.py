"""The id of the active trace, which a reply keeps."""

import os
import sys


def active_trace_id() -> str | None:
    """OpenTelemetry's, if the program has imported that, or else that of Lambda's X-Ray."""
    trace = sys.modules.get("opentelemetry.trace")
    if trace and (span := trace.get_current_span().get_span_context()).is_valid:
        return f"{span.trace_id:032x}"
    fields = dict(field.partition("=")[::2] for field in os.environ.get("_X_AMZN_TRACE_ID", "").split(";"))
    return fields.get("Root") if fields.get("Sampled") == "1" else None
