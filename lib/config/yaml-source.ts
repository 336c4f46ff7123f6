import { LineCounter, isAlias, isMap, isPair, isScalar, isSeq, parseDocument, visit } from "yaml";
import type { Document, Node, Pair, Scalar, YAMLError } from "yaml";
import { ConfigError, type KeyPath, type Problem } from "./problems";
import { fileError } from "./text-file";
import { booleanOf } from "./tidy";

export interface YamlSource {
  readonly value: unknown;
  /** Faults that leave the rest of the file readable. */
  readonly problems: readonly Problem[];
  /** The line of a key or, when it is missing, of the nearest section around it. */
  lineOf(path: KeyPath): number;
}

const MAX_ALIAS_EXPANSIONS = 1000;

const REMEDIES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Keep one deployment in each file, and point PLATFORM_CONFIG at their folder.",
  TAG_RESOLVE_FAILED: "Put a value that starts with ! in quotes.",
};

function keyOf(pair: Pair): string {
  return String(isScalar(pair.key) ? pair.key.value : pair.key);
}

function pathOf(ancestors: readonly unknown[]): KeyPath {
  return ancestors.flatMap((node, index): KeyPath => {
    if (isPair(node)) return [keyOf(node)];
    return isSeq(node) ? [node.items.indexOf(ancestors[index + 1])] : [];
  });
}

/** Keeps `0123`, `1.10` and `True` as typed: only the schema knows whether they are text. */
function keepAsTyped(node: Scalar, isKey: boolean, inHelmValues: boolean): void {
  const { source, value } = node;
  if (node.type !== "PLAIN" || node.tag || source === undefined || typeof value === "symbol") return;
  if (isKey) node.value = source;
  // Helm reads yes and no as booleans, and no schema says otherwise there.
  else if (inHelmValues && booleanOf(source) !== undefined) node.value = booleanOf(source);
  else if (value !== null && String(value) !== source) node.value = source;
}

function locate(document: Document, path: KeyPath): Node | undefined {
  let node: unknown = document.contents;
  let found = document.contents ?? undefined;
  for (const part of path) {
    const pair = isMap(node) ? node.items.findLast((item) => keyOf(item) === String(part)) : undefined;
    const item: unknown = isSeq(node) ? node.items[Number(part)] : undefined;
    if (!pair && !item) break;
    found = (pair?.key ?? item) as Node;
    node = pair ? pair.value : item;
  }
  return found;
}

/** Parses YAML, of which JSON is a part. Throws a `ConfigError` when nothing can be trusted. */
export function parseYaml(text: string, file: string): YamlSource {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  // The library's own check for repeated keys takes quadratic time and does not name the key.
  const document = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false });
  const faults = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  if (faults.length > 0) {
    const firstOfLine = new Map(faults.reverse().map((fault) => [lineAt(fault.pos[0]), fault]));
    const broken = [...firstOfLine].reverse().map(([line, { code, message }]) => {
      const remedy = REMEDIES[code] ?? "Check the indentation, quotes and brackets here and just above.";
      // The library quotes the file after a colon, which could be a secret.
      return { file, line, path: [], message: `This is not valid YAML: ${message.split(/[;:] /)[0]}. ${remedy}` };
    });
    throw new ConfigError(broken.slice(0, 20));
  }

  const problems: Problem[] = [];
  visit(document, {
    Scalar: (role, node, ancestors) =>
      keepAsTyped(
        node,
        role === "key",
        ancestors.some((above) => isPair(above) && keyOf(above) === "values"),
      ),
    Alias(_, node, ancestors) {
      const target = node.resolve(document);
      if (target && !ancestors.includes(target)) return;
      const message = "This alias names no earlier, finished anchor. Put a value that starts with * in quotes.";
      throw fileError(file, message, lineAt(node.range?.[0]));
    },
  });
  visit(document, {
    Map(_, map, ancestors) {
      const firstLines = new Map<string, number>();
      for (const pair of map.items.filter(({ key }) => !isAlias(key))) {
        const line = lineAt((pair.key as Node | null)?.range?.[0]);
        const first = firstLines.get(keyOf(pair));
        if (first === undefined) firstLines.set(keyOf(pair), line);
        else {
          const message = `This key is already set on line ${first}. Keep one of the two.`;
          problems.push({ file, line, path: pathOf([...ancestors, map, pair]), message });
        }
      }
    },
  });

  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSIONS });
    return { value, problems, lineOf: (path) => lineAt(locate(document, path)?.range?.[0]) };
  } catch (error) {
    throw fileError(
      file,
      `The file's aliases cannot be expanded: ${(error as Error).message}. Write the values out.`,
      1,
    );
  }
}
