// Lays files out as a squarified treemap (Bruls, Huizing and van Wijk), as deep as there is room to see.
// The layout depends on the window's shape and the zoom, so it is worked out here and not by the engine.

/**
 * @typedef {object} Entry a file, a folder, or those of a folder's entries that are too small to draw
 * @property {"file" | "folder" | "rest"} kind
 * @property {string} path
 * @property {string} name
 * @property {number} bytes
 * @property {number} files
 * @property {number} fixed how many of its files have a fix
 * @property {number} mass of its most-fixed file, so that no folder hides one
 * @property {Entry[]} children
 */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Box & { entry: Entry, isOpen: boolean }} Tile an open folder's entries are tiles too */

const TITLE_HEIGHT = 19;
const FOLDER_PADDING = 3;
/** In square pixels. It bounds the number of tiles, whatever the number of files. */
const SMALLEST_TILE = 110;

/**
 * @param {Entry["kind"]} kind
 * @param {string} path
 * @param {string} name
 * @returns {Entry}
 */
function newEntry(kind, path, name) {
  return { kind, path, name, bytes: 0, files: 0, fixed: 0, mass: 0, children: [] };
}

/**
 * @param {Entry} sum
 * @param {Entry} part
 */
function addTo(sum, part) {
  sum.bytes += part.bytes;
  sum.files += part.files;
  sum.fixed += part.fixed;
  sum.mass = Math.max(sum.mass, part.mass);
  return sum;
}

/** Every folder by its path; the root's is empty. */
function buildFolders() {
  const root = newEntry("folder", "", report.repository);
  const folders = new Map([["", root]]);
  const known = report.sizes.flatMap(([, , bytes]) => bytes ?? []);
  const usualBytes = known.reduce((sum, bytes) => sum + bytes, 0) / known.length || 1;
  const trail = [root];
  for (const [shared, rest, bytes, mass] of report.sizes) {
    trail.length = shared + 1;
    const names = rest.split("/");
    for (const [at, name] of names.entries()) {
      const parent = trail[trail.length - 1];
      const isFile = at === names.length - 1;
      const entry = newEntry(isFile ? "file" : "folder", parent.path ? `${parent.path}/${name}` : name, name);
      parent.children.push(entry);
      if (isFile) {
        Object.assign(entry, { bytes: Math.max(bytes ?? usualBytes, 1), files: 1, fixed: Number(mass > 0), mass });
        for (const folder of trail) addTo(folder, entry);
      } else {
        folders.set(entry.path, entry);
        trail.push(entry);
      }
    }
  }
  return folders;
}

/** @type {Map<string, Entry> | undefined} */
let builtFolders;

function folderEntries() {
  return (builtFolders ??= buildFolders());
}

/**
 * A folder that holds only a folder is drawn as one, such as "src/main/java".
 * @param {Entry} entry
 */
function unwrapped(entry) {
  while (entry.children.length === 1 && entry.children[0].kind === "folder") {
    entry = { ...entry.children[0], name: `${entry.name}/${entry.children[0].name}` };
  }
  return entry;
}

/**
 * A folder's entries, largest first, with those that would be specks as one.
 * @param {Entry} folder
 * @param {Box} box
 */
function visibleEntries(folder, box) {
  const fewestBytes = (SMALLEST_TILE * folder.bytes) / (box.width * box.height);
  const small = folder.children.filter((entry) => entry.bytes < fewestBytes);
  const large = folder.children.filter((entry) => entry.bytes >= fewestBytes || small.length === 1);
  const entries = large.sort((a, b) => b.bytes - a.bytes).map(unwrapped);
  if (small.length < 2) return entries;
  return [...entries, small.reduce(addTo, { ...newEntry("rest", folder.path, ""), children: small })];
}

/** @returns {Entry[]} */
function filesIn(/** @type {Entry} */ entry) {
  return entry.kind === "file" ? [entry] : entry.children.flatMap(filesIn);
}

/**
 * Fills `box` strip by strip, ending a strip when one more entry would make its tiles less square.
 * @param {Entry[]} entries
 * @param {Box} box
 */
function squarify(entries, { x, y, width, height }) {
  const scale = (width * height) / entries.reduce((sum, entry) => sum + entry.bytes, 0);
  const areas = entries.map((entry) => entry.bytes * scale);
  /** @type {(Box & { entry: Entry })[]} */
  const placed = [];
  while (placed.length < entries.length) {
    const [first, side, isColumn] = [placed.length, Math.min(width, height), width >= height];
    let [end, sum, best] = [first, 0, Infinity];
    for (; end < entries.length; end++) {
      const square = ((sum + areas[end]) / side) ** 2;
      const worst = Math.max(areas[first] / square, square / areas[end], areas[end] / square);
      if (worst > best) break;
      [sum, best] = [sum + areas[end], worst];
    }
    const thickness = sum / side;
    for (let at = first, offset = 0; at < end; offset += areas[at++] / thickness) {
      const [entry, length] = [entries[at], areas[at] / thickness];
      if (isColumn) placed.push({ entry, x, y: y + offset, width: thickness, height: length });
      else placed.push({ entry, x: x + offset, y, width: length, height: thickness });
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}

/**
 * The tiles of what `folder` holds, each folder before its own.
 * @param {Entry} folder
 * @param {Box} box
 * @returns {Tile[]}
 */
function layOut(folder, box) {
  return squarify(visibleEntries(folder, box), box).flatMap((place) => {
    const inner = {
      x: place.x + FOLDER_PADDING,
      y: place.y + TITLE_HEIGHT,
      width: place.width - 2 * FOLDER_PADDING,
      height: place.height - TITLE_HEIGHT - FOLDER_PADDING,
    };
    const hasRoom = place.entry.kind === "folder" && inner.width > 52 && inner.height > 30;
    const inside = hasRoom ? layOut(place.entry, inner) : [];
    const isOpen = inside.some((tile) => tile.entry.kind !== "rest");
    return [{ ...place, isOpen }, ...(isOpen ? inside : [])];
  });
}
