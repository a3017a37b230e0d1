// Matches a search against files, functions and fixes, however the reader spells a name.

/** `Cart::add`, `Cart#add`, `Cart->add` and `Cart.add` are one name, and a path may have either slash. */
function searchForm(/** @type {string} */ text) {
  return text
    .toLowerCase()
    .replace(/::|->|(?<=\p{L})#(?!\d)/gu, ".")
    .replaceAll("\\", "/");
}

/** The words of a search. The parentheses of `add()`, quotes, and the line in `pay.py:12` are left out. */
function searchWords(query = "") {
  const words = searchForm(query).split(/[\s(),`"]+/);
  return words.map((word) => word.replace(/(:\d+)*:?$|^\.\//g, "")).filter(Boolean);
}

/** @type {WeakMap<object, string>} */
const searchedTexts = new WeakMap();

/**
 * The rows that hold every word. If none does, the parts of a name may stand apart, since `cart::add` can be the
 * function `add` in the file `cart.rs`.
 * @template {object} Row
 * @param {Row[]} rows
 * @param {(row: Row) => string} textOf
 * @param {string} [query]
 */
function rowsMatching(rows, textOf, query) {
  const holding = (/** @type {string[]} */ words) =>
    rows.filter((row) => {
      if (!searchedTexts.has(row)) searchedTexts.set(row, searchForm(textOf(row)));
      return words.every((word) => searchedTexts.get(row)?.includes(word));
    });
  const words = searchWords(query);
  if (words.length === 0) return [...rows];
  const found = holding(words);
  if (found.length > 0 || !query?.includes("::")) return found;
  return holding(words.flatMap((word) => word.split(".")));
}

function textOfFile(/** @type {ReportFile} */ file) {
  const fixed = file.symbols.filter((symbol) => symbol.fix_count > 0);
  return [file.path, ...fixed.map((symbol) => symbol.display_name)].join(" ");
}

function textOfFunction(/** @type {Placed} */ { file, symbol }) {
  return `${symbol.display_name} ${symbol.qualified_name} ${file.path}`;
}

function textOfFix(/** @type {CountedFix} */ { commits, files, functions }) {
  const texts = [...[...files].map((file) => file.path), ...functions];
  for (const fix of commits) {
    texts.push(fix.subject, fix.commit_subject ?? "", fix.explanation ?? "", ...fix.sentences);
    texts.push(fix.commit, ...fix.links.map((link) => link.label));
  }
  return texts.join(" ");
}

/** Links to what the search finds in the other lists, so that it does not matter in which one it is typed. */
function foundElsewhere() {
  const { q } = route;
  if (searchWords(q).length === 0) return [];
  const results = [
    { view: "fixes", noun: "fix", count: rowsMatching(countedFixes, textOfFix, q).length },
    { view: "files", noun: "file", count: rowsMatching(report.files, textOfFile, q).length },
    { view: "functions", noun: "function", count: rowsMatching(allFunctions, textOfFunction, q).length },
  ];
  const others = results.filter(({ view, count }) => view !== route.view && count > 0);
  return others.map(({ view, noun, count }) => linkTo({ view, q }, { class: "chip" }, counted(count, noun)));
}
