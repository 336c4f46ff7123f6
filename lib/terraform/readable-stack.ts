import { TerraformElement, TerraformStack } from "cdktf";
import type { Node } from "constructs";

/** A stack whose Terraform addresses are its construct paths, such as `database_server`, with no hash. */
export class ReadableStack extends TerraformStack {
  private readonly owners = new Map<string, string>();

  protected override allocateLogicalId(element: TerraformElement | Node): string {
    const node = TerraformElement.isTerraformElement(element) ? element.node : element;
    const path = node.scopes.slice(node.scopes.indexOf(this) + 1);
    const id = path.map((scope) => scope.node.id.replace(/[^\w-]/g, "_")).join("_");
    // cdktf would silently merge two resources that share an address.
    const owner = this.owners.get(id) ?? node.path;
    if (owner !== node.path) throw new Error(`${owner} and ${node.path} would share the address ${id}. Rename one.`);
    this.owners.set(id, owner);
    return id;
  }
}
