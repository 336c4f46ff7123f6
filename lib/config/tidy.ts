import * as z from "zod";
import type { KeyPath, Problem } from "./problems";
import { schemaLeaves, shapeOf, variantsOf, type UnionVariant } from "./shape";
import { fold, nearest } from "./suggest";
import { isTree, type Tree } from "./tree";

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

export function booleanOf(word: string): boolean | undefined {
  return BOOLEANS.get(word.trim().toLowerCase());
}

function isScalar(value: unknown): value is string | number | boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

function spelledAsIn(options: readonly unknown[], value: unknown): unknown {
  if (!isScalar(value)) return value;
  // Some YAML writers turn `off` into false, and JSON writes 8.0 as 8.
  const spellings = [fold(String(value)), value === false ? "off" : `${value}.0`];
  return options.find((option) => spellings.includes(fold(String(option)))) ?? value;
}

/**
 * Brings ordinary spellings to the types that the schema expects, drops empty keys and reports unknown ones.
 * Doing this before zod, not in it, keeps the schema's TypeScript type and JSON Schema exact.
 */
export class Tidier {
  readonly problems: Problem[] = [];

  constructor(private readonly root: z.ZodType) {}

  tidy(value: unknown, schema: z.core.$ZodType = this.root, path: KeyPath = []): unknown {
    const { inner } = shapeOf(schema);
    if (inner instanceof z.ZodObject) return this.object(value ?? {}, inner, path);
    if (inner instanceof z.ZodDiscriminatedUnion) return this.variant(value ?? {}, variantsOf(inner), path);
    if (inner instanceof z.ZodRecord) return this.record(value ?? {}, inner, path);
    if (inner instanceof z.ZodArray) {
      const items = isScalar(value) ? [value] : (value ?? []);
      return Array.isArray(items)
        ? items.map((item, index) => this.tidy(item, inner.element, [...path, index]))
        : items;
    }
    if (inner instanceof z.ZodUnion) {
      const isList = (option: z.core.$ZodType): boolean => shapeOf(option).inner instanceof z.ZodArray;
      const option = inner.options.find((candidate) => isList(candidate) === Array.isArray(value));
      return option ? this.tidy(value, option, path) : value;
    }
    if (inner instanceof z.ZodEnum) return spelledAsIn(inner.options, value);
    if (inner._zod.def.type === "string") return isScalar(value) || value === null ? String(value ?? "") : value;
    if (typeof value !== "string") return value;
    if (inner instanceof z.ZodBoolean) return booleanOf(value) ?? value;
    return inner._zod.def.type === "number" && /^\s*\+?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  }

  private object(value: unknown, schema: z.ZodObject, path: KeyPath, variants: UnionVariant[] = []): unknown {
    if (!isTree(value)) return value;
    const tidied: Tree = {};
    for (const key of Object.keys(value).filter(
      (key) => !Object.hasOwn(schema.shape, key) && value[key] !== undefined,
    )) {
      const isEditorHint = key === "$schema" && path.length === 0;
      if (!isEditorHint) this.problems.push({ path: [...path, key], message: this.unknownKey(key, schema, variants) });
    }
    for (const [key, child] of Object.entries<z.ZodType>(schema.shape)) {
      const { inner, required } = shapeOf(child);
      const holdsKeys = inner instanceof z.ZodObject || inner instanceof z.ZodDiscriminatedUnion;
      const given = value[key];
      const empty = given === undefined || given === null || (isTree(given) && Object.keys(given).length === 0);
      // A required section that is left out is tidied as empty, so that its missing keys are named one by one.
      if (!empty || (required && holdsKeys)) tidied[key] = this.tidy(given, child, [...path, key]);
    }
    return tidied;
  }

  private variant(value: unknown, variants: UnionVariant[], path: KeyPath): unknown {
    if (!isTree(value)) return value;
    const types = variants.map(({ type }) => type);
    const type = spelledAsIn(types, value.type ?? variants.find(({ isDefault }) => isDefault)?.type);
    const chosen = variants.find((variant) => variant.type === type);
    return chosen ? this.object({ ...value, type }, chosen.schema, path, variants) : value;
  }

  private record(value: unknown, schema: z.ZodRecord, path: KeyPath): unknown {
    if (!isTree(value)) return value;
    const names = schema.keyType instanceof z.ZodEnum ? schema.keyType.options.map(String) : undefined;
    const entries = Object.entries(value).filter(([key, item]) => {
      const known = key !== "__proto__" && (!names || names.includes(key));
      if (!known) this.problems.push({ path: [...path, key], message: unknownAmong(key, names ?? []) });
      return known && item !== undefined;
    });
    return Object.fromEntries(entries.map(([key, item]) => [key, this.tidy(item, schema.valueType, [...path, key])]));
  }

  private unknownKey(key: string, schema: z.ZodObject, variants: UnionVariant[]): string {
    const owners = variants.filter((variant) => Object.hasOwn(variant.schema.shape, key)).map(({ type }) => type);
    if (owners.length > 0) return `This key belongs to type ${owners.join(" or ")}. Set that type, or remove the key.`;
    const siblings = Object.keys(schema.shape);
    const misplaced = nearest(key, siblings)
      ? undefined
      : schemaLeaves(this.root).find((leaf) => leaf.key.split(".").at(-1) === key);
    return misplaced
      ? `Unknown key here. Did you mean ${misplaced.key}? Check the indentation.`
      : unknownAmong(key, siblings);
  }
}

function unknownAmong(key: string, known: readonly string[]): string {
  const suggestion = nearest(key, known);
  if (suggestion) return `Unknown key. Did you mean ${suggestion}?`;
  return known.length > 0 ? `Unknown key. Remove it, or use one of: ${known.join(", ")}.` : "Unusable key. Remove it.";
}
