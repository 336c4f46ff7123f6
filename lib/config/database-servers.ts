import { ORIGINAL_SERVER } from "./schema/database";
import type { ResolvedConfig } from "./validate";

/** The original server and its restores, less those that are retired. */
export function keptServers({ database }: ResolvedConfig): string[] {
  return [ORIGINAL_SERVER, ...Object.keys(database.restores)].filter((server) => !database.retired.includes(server));
}

export function azureNameOfServer({ names }: ResolvedConfig, server: string): string {
  return server === ORIGINAL_SERVER ? names.database : `${names.database}-${server}`;
}
