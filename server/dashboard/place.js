// Where the reader is within a view. It is kept beside the route, so that Back, a reload and a redraw return there.

/**
 * @typedef {object} ReadingPlace
 * @property {number} top how far the page is scrolled
 * @property {number} drawerTop how far the drawer is scrolled
 * @property {Record<string, boolean>} unfolded by `data-fold`, whether each foldable part is open
 * @property {boolean} isSearching whether the keyboard is in the search box
 */

/** @returns {NodeListOf<HTMLDetailsElement>} */
function foldableParts() {
  return document.querySelectorAll("details[data-fold]");
}

/** @returns {HTMLElement | null} */
function searchBox() {
  return document.querySelector("input[type=search]");
}

/** @returns {ReadingPlace} */
function readingPlace() {
  return {
    top: scrollY,
    drawerTop: document.querySelector("dialog .body")?.scrollTop ?? 0,
    unfolded: Object.fromEntries([...foldableParts()].map((part) => [part.dataset.fold, part.open])),
    isSearching: document.hasFocus() && document.activeElement === searchBox(),
  };
}

/** Call it once the route's view is drawn. */
function returnTo(/** @type {ReadingPlace} */ place) {
  for (const part of foldableParts()) part.open = place.unfolded[part.dataset.fold ?? ""] ?? part.open;
  if (place.isSearching) searchBox()?.focus({ preventScroll: true });
  document.querySelector("dialog .body")?.scrollTo(0, place.drawerTop);
  scrollTo(0, place.top);
}
