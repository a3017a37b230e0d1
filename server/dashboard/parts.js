// The small pieces that several views show, so that each looks and behaves the same everywhere.

/** @typedef {{ node: HTMLElement, update: () => void }} Part a piece of the page that follows the route */

/** Up to this width the styles leave the minor columns out. */
const NARROW_WIDTH = 760;

/** A path with its folder dimmed, which may wrap after any slash. */
function pathText(/** @type {string} */ path) {
  const cut = path.lastIndexOf("/") + 1;
  const folders = path.slice(0, cut).match(/[^/]*\//g) ?? [];
  return [el("span", "folder", ...folders.flatMap((name) => [name, el("wbr")])), el("span", "name", path.slice(cut))];
}

/** A qualified name, which may wrap between its parts. */
function nameText(/** @type {string} */ name) {
  return name.split(/(?<=::|[.#])/).flatMap((part) => [part, el("wbr")]);
}

/** Opens the file: its code in VS Code, its drawer elsewhere. */
function fileLink(/** @type {string} */ path, line = 1) {
  return linkTo({ ...NO_DRAWER, file: path }, { class: "path", "data-line": line }, ...pathText(path));
}

/** The route of a function's drawer. */
function fixesOf(/** @type {Placed} */ { file, symbol }) {
  return { ...NO_DRAWER, file: file.path, fn: symbol.key };
}

/** Opens the function: its code in VS Code, its fixes elsewhere. */
function functionLink(/** @type {Placed} */ placed) {
  return symbolLink(fixesOf(placed), placed.symbol.display_name, placed.symbol.line);
}

/**
 * @param {Partial<Route>} target
 * @param {string} name
 * @param {number} line
 */
function symbolLink(target, name, line) {
  return linkTo(target, { class: "symbol", "data-line": line, "data-name": name }, ...nameText(name));
}

/**
 * A number of fixes, which leads to them.
 * @param {ReportFile} file
 * @param {ReportSymbol} [symbol]
 */
function countLink(file, symbol) {
  const number = (symbol ?? file).fix_count;
  if (number === 0) return el("span", "muted", 0);
  const target = symbol ? fixesOf({ file, symbol }) : { ...NO_DRAWER, file: file.path, fixes: "all" };
  const label = `${counted(number, "fix")} in ${symbol?.display_name ?? file.path}`;
  return linkTo(target, { class: `count ${symbol ? "" : heatOf(file.fix_mass)}`, "aria-label": label }, number);
}

/** When a file was last fixed. A magnet's badge is made here alone, and holds that age. */
function lastFix(/** @type {ReportFile} */ file) {
  const age = ageOf(file.last_fix_days_ago);
  if (!file.bug_magnet || !age) return el("span", "age", age);
  return el("span", "magnet", el("b", {}, "bug magnet"), ` · ${age}`);
}

/**
 * Fixes as a part of all changes.
 * @param {{ fix_count: number, change_count: number }} counts
 * @param {number} longest the changes that fill the width
 */
function shareBar({ fix_count, change_count }, longest) {
  const fixed = styled(el("span"), { width: `${(100 * fix_count) / change_count}%` });
  return styled(el("span", "share", fixed), { width: `${(100 * change_count) / longest}%` });
}

/** A fix's hash and its pull request and issues, as links when the repository has a known host. */
function fixLinks(/** @type {Pick<ReportFix, "commit" | "links">} */ fix) {
  const links = fix.links.map(({ kind, label, url }) =>
    el("a", { href: url, class: kind, target: "_blank", rel: "noreferrer" }, label),
  );
  return links.length > 0 ? links : [el("span", "commit", fix.commit.slice(0, 10))];
}

/**
 * A question, and the engine's answer to it.
 * @param {string} question
 * @param {ReportFinding} answer
 */
function answerTo(question, answer) {
  const [headline, detail] = [el("p", "headline", answer.headline), el("p", "detail", answer.detail)];
  return el("div", "answer", el("h2", "eyebrow", question), headline, detail);
}

/**
 * The title of a view, and a sentence on how to read it.
 * @param {string} title
 * @param {...Child} explanation
 */
function introduction(title, ...explanation) {
  return el("div", "introduction", el("h2", {}, title), el("p", "detail", ...explanation));
}

/**
 * Says what the words of a view mean. It starts folded where it would push the list off the screen.
 * @param {string} title
 * @param {[term: Child, meaning: string][]} definitions
 */
function glossary(title, definitions) {
  const pairs = definitions.map(([term, meaning]) => el("div", {}, el("dt", {}, term), el("dd", {}, meaning)));
  const attributes = { class: "glossary", "data-fold": title, open: innerWidth > NARROW_WIDTH };
  return el("details", attributes, el("summary", {}, title), el("dl", {}, ...pairs));
}

/** @param {...[swatch: string, meaning: string]} keys */
function legend(...keys) {
  return el("p", "legend", ...keys.map(([swatch, meaning]) => el("span", {}, el("i", swatch), meaning)));
}

/** A sentence of the engine's, with its flags and commands set as code. */
function withCode(/** @type {string} */ sentence) {
  const pieces = sentence.split(/(`[^`]+`|--[a-z-]+(?: tip)?)/);
  return pieces.map((piece, at) => (at % 2 ? el("code", {}, piece.replaceAll("`", "")) : piece));
}

/** A note about a quiet history names a flag, which nobody can pass in VS Code. */
function editorRemedy(/** @type {string | null | undefined} */ note) {
  return editor && note?.includes("--as-of tip") && 'In VS Code, run "fixlens: Count as of the Newest Commit".';
}
