// The map of the repository: area by size, colour by fix mass. A folder zooms in, and a file opens its drawer.

/** What a tile says to the pointer and to a screen reader. */
function describeEntry(/** @type {Entry} */ { kind, path, files, fixed, mass }) {
  if (kind === "file") return filesByPath.get(path)?.line ?? (mass > 0 ? `${path}: fix mass ${mass}` : path);
  const what = kind === "rest" ? `${counted(files, "small file")} in ${path || "."}/` : `${path}/`;
  return `${what}: ${kind === "rest" ? fixed : `${fixed} of ${counted(files, "file")}`} with a fix`;
}

/** @returns {Partial<Route>} */
function targetOfEntry(/** @type {Entry} */ { kind, path, children }) {
  if (kind === "file") return { ...NO_DRAWER, file: path };
  if (kind === "rest") return { ...NO_DRAWER, folder: path, small: String(children.length) };
  return { zoom: path };
}

/** @param {Tile} tile */
function drawTile({ entry, isOpen, x, y, width, height }) {
  // Whole pixels keep the gaps between tiles even.
  const [left, top] = [Math.round(x), Math.round(y)];
  const [across, down] = [Math.round(x + width) - left - 1, Math.round(y + height) - top - 1];
  const box = { left: `${left}px`, top: `${top}px`, width: `${across}px`, height: `${down}px` };
  const link = (/** @type {string} */ classes, /** @type {Child[]} */ ...children) => {
    const label = !children.some(Boolean) && (entry.name || counted(entry.files, "small file"));
    const attributes = { class: classes, "aria-label": label, "aria-description": describeEntry(entry), tabindex: -1 };
    return linkTo(targetOfEntry(entry), attributes, ...children);
  };
  if (across < 1 || down < 1) return undefined;
  if (isOpen) return styled(el("div", "frame", link("title", entry.name)), box);
  const name = entry.kind === "rest" ? `${NUMBERS.format(entry.files)} more` : entry.name;
  const text = entry.kind === "folder" ? `${name}/` : name;
  // A name that would be mostly cut is noise, unless its tile is one of those that matter.
  const fits = down >= 18 && across >= Math.min(10 + text.length * 5.8, entry.mass >= HEAT_STEPS[0] ? 36 : 64);
  const fixes = entry.kind === "file" && fits && down >= 36 ? filesByPath.get(entry.path)?.fix_count : 0;
  const fitsUpright = !fits && across >= 18 && down >= Math.max(2 * across, 10 + text.length * 6.2);
  const labels = [
    (fits || fitsUpright) && el("span", fits ? "" : "upright", text),
    Boolean(fixes) && el("small", {}, counted(fixes ?? 0, "fix")),
  ];
  return styled(link(`tile ${heatOf(entry.mass)}`, ...labels), box);
}

/** The way from the root to the folder that fills the map. */
function breadcrumbs(/** @type {Entry} */ zoomed) {
  const names = zoomed.path ? zoomed.path.split("/") : [];
  return [report.repository, ...names].map((name, depth) => {
    const zoom = names.slice(0, depth).join("/");
    return el("li", {}, depth < names.length ? linkTo({ zoom }, {}, name) : el("b", {}, name));
  });
}

function heatLegend() {
  const bounds = [0, ...HEAT_STEPS].map((mass) => Number(mass.toFixed(1)));
  const steps = bounds.map((mass, at) => el("span", `heat-${at + 1}`, at === 0 ? `<${bounds[1]}` : `${mass}+`));
  const scale = el("span", "scale", el("span", "heat-0", "none"), ...steps);
  return el("p", "legend", "Fix mass", scale);
}

/** @returns {Part} */
function fixMap() {
  const folders = folderEntries();
  const zoomed = () => folders.get(route.zoom ?? "") ?? /** @type {Entry} */ (folders.get(""));
  const crumbs = el("ol", { class: "crumbs", "aria-label": "Folder shown" });
  const label = "Map of the files. Arrow keys move, Enter opens, Escape zooms out.";
  const area = el("div", { class: "map", role: "group", "aria-label": label });
  const draw = () => {
    const [folder, hadFocus] = [zoomed(), node.contains(document.activeElement)];
    const box = { x: 0, y: 0, width: area.clientWidth + 1, height: area.clientHeight + 1 };
    fill(crumbs, ...breadcrumbs(folder));
    fill(area, ...layOut(folder, box).map(drawTile));
    const first = area.querySelector("a");
    if (first) first.tabIndex = 0;
    if (hadFocus) first?.focus({ preventScroll: true });
  };
  const update = whenChanged(() => [route.zoom || "", area.clientWidth, area.clientHeight], draw);
  arrowKeys(area);
  area.addEventListener("keydown", (event) => {
    if (route.zoom && ["Escape", "Backspace"].includes(event.key)) {
      go({ ...route, zoom: zoomed().path.split("/").slice(0, -1).join("/") });
    }
  });
  const reading = el(
    "p",
    "reading",
    `Area is a file's size, and colour its fix mass. ${MASS_MEANING} `,
    `From ${report.magnet_mass} on, the file is a magnet for bugs.`,
  );
  const node = el("div", "atlas", el("div", "caption", crumbs, heatLegend()), ...withTooltip(area), reading);
  return { node, update };
}
