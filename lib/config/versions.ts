/** False for a version that is not set. */
export function isOlder(version: unknown, than: string): boolean {
  return typeof version === "string" && version.localeCompare(than, "en", { numeric: true }) < 0;
}
