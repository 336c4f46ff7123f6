import { closest, distance } from "fastest-levenshtein";

/** Letter case and separators do not tell two spellings apart. */
export function fold(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

/** The candidate that `word` most likely misspells, if one is near enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const typed = fold(word.slice(0, 100));
  const best = closest(typed, candidates.map(fold));
  if (distance(typed, best) <= Math.max(2, Math.floor(typed.length / 3))) {
    return candidates.find((candidate) => fold(candidate) === best);
  }
  return typed.length < 4 ? undefined : candidates.find((candidate) => fold(candidate).includes(typed));
}
