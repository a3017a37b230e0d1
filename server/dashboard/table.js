// A list that can be searched, filtered and sorted. It draws a page of rows at a time, however many there are.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key its name in the address, and its class
 * @property {string} label
 * @property {"number" | "text"} [type] numbers stand to the right, and sort with the largest first
 * @property {boolean} [minor] left out on a narrow screen
 * @property {(row: Row) => number | string} [value] what it sorts by
 * @property {(row: Row) => Child | Child[]} [cell] the value, unless given
 */

/**
 * @template Row
 * @typedef {object} List
 * @property {string} noun
 * @property {Row[]} rows in the order of `sort`
 * @property {string} sort the key of the column that orders the rows at first
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => string} text what a search looks in
 * @property {(row: Row) => Partial<Route> | undefined} [target] where a click on a row leads
 * @property {{ label: string, keeps: (row: Row) => boolean }} [filter]
 * @property {string} [hint] what the search box says that it looks in
 * @property {(row: Row) => boolean} [within] a condition that the view sets
 */

const PAGE_ROWS = 100;
const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {List<Row>} list
 */
function orderOf(list) {
  const column = list.columns.find(({ key, value }) => value && key === route.sort?.replace(/^-/, ""));
  const reversed = Boolean(column && route.sort?.startsWith("-"));
  return { column: column ?? list.columns.find(({ key }) => key === list.sort), reversed };
}

/**
 * The rows that the route asks for, in its order.
 * @template {object} Row
 * @param {List<Row>} list
 */
function selectRows(list) {
  const rows = rowsMatching(list.rows, list.text, route.q).filter(
    (row) => (!route.only || (list.filter?.keeps(row) ?? true)) && (list.within?.(row) ?? true),
  );
  const { column, reversed } = orderOf(list);
  const value = column?.value ?? (() => 0);
  const sign = (column?.type === "number") === reversed ? 1 : -1;
  return rows.sort((one, other) => {
    const [a, b] = [value(one), value(other)];
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : ALPHABET.compare(`${a}`, `${b}`));
  });
}

/** Another search, filter or order starts again with one page. */
function changeList(/** @type {Partial<Route>} */ change) {
  go({ ...route, rows: "", ...change }, "replaceState");
}

/**
 * A plain number, which a narrow screen does without.
 * @template Row
 * @param {string} key
 * @param {string} label
 * @param {(row: Row) => number} value
 * @returns {Column<Row>}
 */
function numberColumn(key, label, value) {
  return { key, label, value, type: "number", minor: true };
}

/** @param {Pick<Column<never>, "key" | "type" | "minor">} column */
function classOf({ key, type = "text", minor }) {
  return `column-${key} ${type}${minor ? " minor" : ""}`;
}

/**
 * @template Row
 * @param {Pick<List<Row>, "columns" | "target">} list
 * @param {Row} row
 */
function tableRow({ columns, target }, row) {
  const cells = columns.map((column) => el("td", classOf(column), ...[(column.cell ?? column.value)?.(row)].flat()));
  const change = target?.(row);
  const node = el("tr", change ? "leads" : "", ...cells);
  node.addEventListener("click", (event) => {
    if (change && !targetOf(event, "a, summary") && getSelection()?.isCollapsed) go({ ...route, ...change });
  });
  return node;
}

/**
 * @template Row
 * @param {List<Row>} list
 * @param {Column<Row>} column
 */
function columnHeader(list, column) {
  const button = column.value && el("button", { type: "button" }, column.label);
  button?.addEventListener("click", () => {
    const order = orderOf(list);
    changeList({ sort: (order.column === column && !order.reversed ? "-" : "") + column.key });
  });
  return el("th", { scope: "col", class: classOf(column) }, button ?? column.label);
}

/**
 * The search box and the filter, which write to the route.
 * @template Row
 * @param {List<Row>} list
 */
function listControls(list) {
  const label = `Search ${counted(list.rows.length, list.noun)}`;
  const search = el("input", {
    type: "search",
    placeholder: list.hint ? `${label} ${list.hint}` : label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
  });
  search.addEventListener("input", () => changeList({ q: search.value }));
  const only = el("input", { type: "checkbox" });
  only.addEventListener("change", () => changeList({ only: only.checked ? "1" : "" }));
  return { search, only, nodes: [search, list.filter && el("label", "filter", only, list.filter.label)] };
}

/**
 * @template {object} Row
 * @param {List<Row>} list
 * @param {...Child} extras further controls
 * @returns {Part}
 */
function searchableTable(list, ...extras) {
  const controls = listControls(list);
  const headers = list.columns.map((column) => columnHeader(list, column));
  const [body, tally] = [el("tbody"), el("p", { class: "tally", role: "status" })];
  const none = el("p", "none", `No ${list.noun} matches. `, linkTo({ view: route.view }, {}, "Show all"));
  const elsewhere = el("p", "elsewhere");
  const more = el("button", { type: "button", class: "more" }, "Show more");
  /** @type {Row[]} */
  let rows = [];
  const addRows = () => {
    const wanted = Math.max(PAGE_ROWS, Number(route.rows) || 0);
    for (const row of rows.slice(body.rows.length, wanted)) body.append(tableRow(list, row));
    more.hidden = body.rows.length === rows.length;
  };
  more.addEventListener("click", () => {
    const first = body.rows.length;
    changeList({ rows: String(first + PAGE_ROWS) });
    body.rows[first].querySelector("a")?.focus();
  });
  const draw = () => {
    const { column, reversed } = orderOf(list);
    const direction = (column?.type === "number") === reversed ? "ascending" : "descending";
    headers.forEach((header, at) => (header.ariaSort = list.columns[at] === column ? direction : null));
    [controls.search.value, controls.only.checked] = [route.q ?? "", Boolean(route.only)];
    rows = selectRows(list);
    const all = counted(list.rows.length, list.noun);
    fill(tally, rows.length < list.rows.length ? `${NUMBERS.format(rows.length)} of ${all}` : all);
    none.hidden = rows.length > 0;
    const found = foundElsewhere();
    fill(elsewhere, found.length > 0 && "Also found:", ...found);
    fill(body);
  };
  const table = el("table", "", el("thead", {}, el("tr", {}, ...headers)), body);
  const node = el(
    "div",
    "list",
    el("div", "controls", ...controls.nodes, ...extras, elsewhere, tally),
    table,
    none,
    more,
  );
  const redraw = whenChanged(() => [route.q, route.only, route.sort, route.period].map((value) => value || ""), draw);
  const update = () => {
    redraw();
    addRows();
  };
  return { node, update };
}

/**
 * A short table with no controls.
 * @template Row
 * @param {Pick<List<Row>, "columns" | "target" | "rows">} list
 */
function plainTable(list) {
  const headers = list.columns.map((column) => el("th", { scope: "col", class: classOf(column) }, column.label));
  const rows = list.rows.map((row) => tableRow(list, row));
  return el("table", "compact", el("thead", {}, el("tr", {}, ...headers)), el("tbody", {}, ...rows));
}
