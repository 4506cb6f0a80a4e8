import { compileFunction, constants, createContext, runInContext } from "node:vm";
import { javaRegex } from "./java-regex.js";

/**
 * A JavaScript realm cut down to the built-ins of APPSYNC_JS. It catches unsupported code, and is
 * not a security sandbox.
 */
export interface Realm {
  /** Copies JSON data in, so that its arrays and objects have the realm's methods, not ours. */
  adopt<Value>(value: Value): Value;
  compile(body: string, parameters: string[], filename: string): (...values: unknown[]) => unknown;
}

const PROTOTYPE_METHODS = {
  String:
    "length charAt concat startsWith endsWith indexOf lastIndexOf slice split replace replaceAll " +
    "toLowerCase toUpperCase trim trimStart trimEnd",
  Array:
    "length concat every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes " +
    "indexOf join lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice unshift",
  Object: "__proto__",
  Number: "",
  Boolean: "",
  Function: "length name arguments caller",
};

const STATIC_METHODS = {
  Math: "random min max round floor ceil",
  Number: "isFinite isNaN",
  Object: "assign entries hasOwn keys values",
};

export function unsupported(name: string): never {
  throw new TypeError(`${name} is not supported by the local APPSYNC_JS runtime.`);
}

/** An object that throws on a read of any member but these, instead of giving undefined. */
export function only<Members extends object>(name: string, members: Members): Members {
  return new Proxy(Object.freeze(members), {
    get: (target, key): unknown =>
      Object.hasOwn(target, key) ? Reflect.get(target, key) : unsupported(`${name}.${String(key)}`),
  });
}

export function createRealm(console: object): Realm {
  // An ordinary global object, where Node offers one, has no interceptors to slow each lookup down.
  const context = createContext(constants.DONT_CONTEXTIFY, {
    codeGeneration: { strings: false, wasm: false },
  });
  const global = runInContext("globalThis", context) as typeof globalThis;
  const { parse, stringify } = global.JSON;

  restrictPrototypes(global);
  const globals = new Map<string, unknown>([
    ["console", only("console", console)],
    [
      "JSON",
      only("JSON", {
        stringify: (value: unknown, ...rest: unknown[]) =>
          rest.length > 0 ? unsupported("JSON.stringify with a replacer or indent") : stringify(value),
        parse: lenient(parse),
      }),
    ],
  ]);
  for (const name of ["Math", "Number", "Object"] as const) {
    const methods = STATIC_METHODS[name]
      .split(" ")
      .map((key) => [key, Reflect.get(global[name], key)] as const);
    globals.set(name, only(name, Object.fromEntries(methods)));
  }
  for (const name of Object.getOwnPropertyNames(global)) {
    if (["undefined", "NaN", "Infinity"].includes(name)) continue;
    const value = globals.get(name);
    Object.defineProperty(
      global,
      name,
      value ? { value, writable: false } : { get: () => unsupported(name) },
    );
  }

  return {
    adopt: <Value>(value: Value) => (value === undefined ? value : (parse(JSON.stringify(value)) as Value)),
    compile: (body, parameters, filename) =>
      compileFunction(body, parameters, { parsingContext: context, filename }) as () => unknown,
  };
}

function lenient(parse: (text: string) => unknown): (text: string) => unknown {
  return (text) => {
    try {
      return parse(text);
    } catch {
      return "";
    }
  };
}

function restrictPrototypes(global: typeof globalThis): void {
  for (const [name, allowed] of Object.entries(PROTOTYPE_METHODS)) {
    const { prototype } = Reflect.get(global, name) as { prototype: object };
    for (const key of Object.getOwnPropertyNames(prototype)) {
      if (key === "constructor" || allowed.split(" ").includes(key)) continue;
      Reflect.set(prototype, key, () => unsupported(`${name}.prototype.${key}`));
    }
  }

  const { sort } = global.Array.prototype as { sort: (this: unknown[]) => unknown[] };
  const { split } = global.String.prototype as {
    split: (this: string, by: string, limit?: number) => string[];
  };
  Object.assign(global.Array.prototype, {
    sort(this: unknown[], comparator: unknown): unknown[] {
      return comparator === undefined ? Reflect.apply(sort, this, []) : unsupported("sort with a comparator");
    },
  });
  Object.assign(global.String.prototype, {
    split(this: string, separator: string, limit?: number): string[] {
      // AWS may read the separator as a pattern, so take only those that mean the same either way.
      if (/[\\^$.|?*+()[\]{}]/.test(separator)) unsupported("split on a regular expression's character");
      return Reflect.apply(split, this, [separator, limit]);
    },
    replace(this: string, pattern: string, replacement: string): string {
      return this.replace(javaRegex(pattern, "first"), replacement);
    },
    replaceAll(this: string, pattern: string, replacement: string): string {
      return this.replace(javaRegex(pattern, "all"), replacement);
    },
  });
}
