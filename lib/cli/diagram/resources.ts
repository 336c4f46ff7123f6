import { leaves, valueAt, type Tree } from "../../config/tree";

export interface StackJson {
  readonly resource: Readonly<Record<string, Readonly<Record<string, Tree>>>>;
  readonly locals?: Tree;
}

export interface Resource {
  readonly address: string;
  readonly type: string;
  readonly block: Tree;
}

/** The text at a dotted path, unless it is absent or known only once Terraform runs. */
export function attribute({ block }: Resource, path: string): string | undefined {
  const value = valueAt(block, path.split("."));
  return value === undefined || String(value).includes("${") ? undefined : String(value);
}

/** Escaped text is a user's, and only looks like a reference. */
const INTERPOLATION = /(?<!\$)\$\{[^]*\}/;
const ADDRESS = /(?<![\w.])[a-z]\w+\.[\w-]+/g;

/** A stack's resources, and which of them use which. */
export class Resources {
  readonly all: readonly Resource[];
  private readonly blocks: ReadonlyMap<string, unknown>;

  constructor({ resource, locals = {} }: StackJson) {
    this.all = Object.entries(resource).flatMap(([type, blocks]) =>
      Object.entries(blocks).map(([name, block]) => ({ address: `${type}.${name}`, type, block })),
    );
    this.blocks = new Map([
      ...this.all.map(({ address, block }) => [address, block] as const),
      ...Object.entries(locals).map(([name, value]) => [`local.${name}`, value] as const),
    ]);
  }

  ofType(type: string): Resource[] {
    return this.all.filter((resource) => resource.type === type);
  }

  /** The addresses whose values reach these ones. The search passes through everything but `ends`. */
  usedBy(addresses: readonly string[], ends: ReadonlySet<string>): string[] {
    const found = new Set(addresses);
    for (const address of found) {
      if (ends.has(address) && !addresses.includes(address)) continue;
      for (const [, leaf] of leaves(this.blocks.get(address))) {
        const mentioned = INTERPOLATION.exec(String(leaf))?.[0].match(ADDRESS) ?? [];
        for (const other of mentioned) if (this.blocks.has(other)) found.add(other);
      }
    }
    return [...found].filter((address) => ends.has(address) && !addresses.includes(address));
  }
}
