import type { StandinChart } from "./chart-catalog";

/** Stand-ins for the charts that add-ons install, by chart name. */
export const ADDON_CHARTS: Readonly<Record<string, StandinChart>> = {};
