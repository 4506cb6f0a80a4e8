import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { LocalStackError, messageOf } from "../errors.js";

type Section<Entry> = Readonly<Record<string, Entry>>;

export interface TemplateSource {
  readonly Parameters?: Section<{ readonly Default?: unknown }>;
  readonly Mappings?: Section<Section<Section<unknown>>>;
  readonly Conditions?: Section<unknown>;
  readonly Resources: Section<{
    readonly Type: string;
    readonly Condition?: string;
    readonly Properties?: Section<unknown>;
    readonly Metadata?: Section<unknown>;
  }>;
  readonly Outputs?: Section<{ readonly Value: unknown; readonly Condition?: string }>;
}

export interface Assembly {
  readonly source: TemplateSource;
  /** The absolute path of each asset's folder, by S3 key. */
  readonly assets: ReadonlyMap<string, string>;
}

export function readAssembly(directory: string): Assembly {
  const read = (name: string): unknown => {
    const file = join(directory, name);
    try {
      return JSON.parse(readFileSync(file, "utf8"));
    } catch (cause) {
      throw new LocalStackError(`Cannot read ${file} (${messageOf(cause)}). Run "npm run build".`, { cause });
    }
  };
  const source = read("template.json") as TemplateSource;
  const folders = Object.entries(read("assets.json") as Section<string>);
  return { source, assets: new Map(folders.map(([key, folder]) => [key, resolve(directory, folder)])) };
}
