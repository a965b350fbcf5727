// @ts-check
// Whether a half-made pair would be informative, as in the first paper's Eq. 1. It needs no round trip.

/**
 * @param {string} unguided A letter for each drawn row: its cluster without any answer.
 * @param {number} first The place of a row among those.
 * @param {number} second
 * @param {"must" | "cannot"} kind
 */
export const isNews = (unguided, first, second, kind) => (unguided[first] === unguided[second]) !== (kind === "must");

/** @returns {{isNews: boolean, text: string} | null} Null unless that row would complete a pair. */
export function newsOf({ state, first, position, kind }, row) {
  if (first === null || row === null || row === first || !position.has(first) || !position.has(row)) return null;
  const found = isNews(state.unguided, position.get(first), position.get(row), kind);
  const alone = (kind === "must") === found ? "apart" : "together";
  return { isNews: found, text: `${found ? "News" : "No news"}: on its own, the method puts them ${alone}.` };
}
