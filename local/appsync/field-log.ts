import type { Log, Resource } from "../types.js";
import type { FieldError } from "./errors.js";
import type { ApiProperties } from "./resources.js";

/** Writes what the API's `LogConfig` would send to CloudWatch, so a leak there is a leak here. */
export interface FieldLog {
  console(method: "log" | "error", values: readonly unknown[]): void;
  resolved(field: string, args: unknown, error?: FieldError): void;
}

const LEVELS = ["NONE", "ERROR", "INFO", "DEBUG", "ALL"];

export function createFieldLog(api: Resource<ApiProperties>, log: Log): FieldLog {
  const { FieldLogLevel = "NONE", ExcludeVerboseContent = false } = api.properties.LogConfig ?? {};
  const reaches = (level: string): boolean => LEVELS.indexOf(FieldLogLevel) >= LEVELS.indexOf(level);
  return {
    console(method, values) {
      if (!reaches(method === "log" ? "INFO" : "ERROR")) return;
      const words = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
      log(api.logicalId, words.join(" "));
    },
    resolved(field, args, error) {
      if (!reaches(error ? "ERROR" : "ALL")) return;
      const context = ExcludeVerboseContent ? undefined : { arguments: args };
      log(
        api.logicalId,
        JSON.stringify({ field, errorType: error?.errorType, message: error?.message, context }),
      );
    },
  };
}
