// What the browser keeps for the page. A browser may refuse, or be full, and the page then works without it.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @template Value
 * @param {Area} area
 * @param {string} key
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(area, key, otherwise) {
  try {
    return JSON.parse(window[area].getItem(`mathscribe.${key}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * Returns whether it was stored.
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value
 */
export function store(area, key, value) {
  try {
    window[area].setItem(`mathscribe.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
