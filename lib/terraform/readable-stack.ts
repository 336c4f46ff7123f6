import { TerraformElement, TerraformStack } from "cdktf";
import type { Node } from "constructs";

/** A construct's path below its stack as one word. As in cdktf, the id "Default" is left out. */
export function readableId(stack: TerraformStack, node: Node): string {
  const path = node.scopes.slice(node.scopes.indexOf(stack) + 1).map((scope) => scope.node.id);
  const word = path.filter((id) => id !== "Default").join("_");
  return word.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
}

/** A stack whose Terraform addresses are its construct paths, such as `database_server`, with no hash. */
export class ReadableStack extends TerraformStack {
  private readonly owners = new Map<string, string>();

  protected override allocateLogicalId(element: TerraformElement | Node): string {
    const node = TerraformElement.isTerraformElement(element) ? element.node : element;
    const id = readableId(this, node);
    // cdktf would silently merge two resources that share an address.
    const owner = this.owners.get(id) ?? node.path;
    if (owner !== node.path) throw new Error(`${owner} and ${node.path} would share the address ${id}. Rename one.`);
    this.owners.set(id, owner);
    return id;
  }
}
