// @ts-check
// Holds the marks: the rows that the last grading read, and over them the edits that this browser keeps.

/**
 * @typedef {object} Place  What a mark or a comment is about. With an item it is a mark.
 * @property {string} student
 * @property {string} item
 * @property {string} problem
 * @property {string} file
 * @property {number} line
 *
 * @typedef {object} Entry  What is said at a place.
 * @property {number | null} points
 * @property {string} comment
 * @property {string} source  The version that was marked.
 *
 * @typedef {Place & Entry & {id: string, sheet: string, stamp?: string[]}} Row
 *
 * @typedef {{id: string, points: number | null, comment: string, sheet: string}} Version  What one row says.
 *
 * @typedef {Place & {seen: string[] | null, lost: Version[] | null}} PlaceHistory  What the gradings have read there.
 *
 * @typedef {object} Edit
 * @property {Place} place
 * @property {Entry} entry
 * @property {string[]} replaces  The IDs of the versions that it takes the place of.
 * @property {string} sheet  The sheet that it belongs to, or "" if none was chosen yet.
 * @property {string[]} problems  The assignment's, which tell it from another that is graded into the same folder.
 * @property {string} savedIn  The grading whose page saved it to a sheet, or "".
 *
 * @typedef {{item: string, points: number, problem?: string}} Item
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} name
 * @property {string} page
 * @property {number} alias
 * @property {string} sheet  The sheet in whose share of the class the student is.
 * @property {Record<string, string>} versions
 * @property {string[]} excused
 * @property {Record<string, string[]>} partners  The others who handed in the same work, as in versions.
 * @property {string[]} other_files
 *
 * @typedef {{label: string, is_alike: boolean, students: number[]}} Group
 * @typedef {{id: string, groups: Group[]}} Problem
 *
 * @typedef {object} Grading
 * @property {string} revision
 * @property {string[]} columns
 * @property {Item[]} rubric
 * @property {string[]} sheets
 * @property {Row[]} rows  Those that count, with the empty ones that remove something.
 * @property {Record<string, string[] | null>} unread  The columns of each sheet that the rows lack.
 * @property {PlaceHistory[]} history
 * @property {Student[]} students
 * @property {Problem[]} problems
 */

/** @type {Grading} */
// @ts-expect-error The page defines it.
const grading = gradingData;

// Chromium gives every file the same storage, so the page's place keeps two output folders apart.
const storagePrefix = `gavel ${location.pathname}`;

// Each grading writes the page anew.
const thisGrading = `${grading.revision} ${document.lastModified}`;

const studentsByID = new Map(grading.students.map((student) => [student.id, student]));

const problemIDs = grading.problems.map((problem) => problem.id);

/**
 * @param {Place} place
 * @returns {string}
 */
function keyOf(place) {
  return JSON.stringify([place.student, place.item, place.item ? "" : place.problem, place.file, place.line]);
}

/**
 * @param {string} comment
 * @returns {string} the comment as gavel reads it from a sheet
 */
function asRead(comment) {
  return comment.normalize("NFC").trim();
}

/**
 * Names the row that an edit becomes, as MarkRow.ID does in Go. The hash is FNV-1a.
 * @param {Edit} edit
 * @returns {string}
 */
function idOf(edit) {
  const content = [edit.entry.points ?? "", edit.replaces.join(" "), asRead(edit.entry.comment)].join("\n");
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(content)) hash = Math.imul(hash ^ byte, 0x01000193);
  return `s${(hash >>> 0).toString(16).padStart(8, "0")}`;
}

/**
 * @param {{points: number | null, comment: string}[]} versions
 * @returns {{points: number | null, comment: string}} what they say together
 */
function joined(versions) {
  const comments = new Set(versions.map((version) => version.comment).filter(Boolean));
  const points = versions.find((version) => version.points !== null)?.points ?? null;
  return { points, comment: [...comments].join("\n") };
}

/**
 * @param {Place} place
 * @returns {string} the version of the source that is there now
 */
function versionAt(place) {
  return studentsByID.get(place.student)?.versions[place.problem] ?? "";
}

/**
 * @param {{points: number | null, comment: string}} entry
 * @returns {boolean}
 */
function isBlank(entry) {
  return entry.points === null && entry.comment.trim() === "";
}

/** A browser's storage, which may be switched off or full. */
class BrowserStore {
  /** @param {string} prefix */
  constructor(prefix) {
    this.prefix = prefix;
    this.hasFailed = false;
  }

  /** @returns {Map<string, string>} */
  readAll() {
    try {
      const own = Object.entries(localStorage).filter(([name]) => name.startsWith(this.prefix));
      return new Map(own.map(([name, value]) => [name.slice(this.prefix.length), value]));
    } catch {
      this.hasFailed = true;
      return new Map();
    }
  }

  /**
   * @param {string} name
   * @param {string | null} value  null removes it
   * @returns {void}
   */
  write(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, value);
    } catch {
      this.hasFailed = true;
    }
  }
}

class Marks {
  constructor() {
    // Each edit is stored by itself, so that two tabs do not undo each other's.
    this.storage = new BrowserStore(`${storagePrefix} edit `);
    /** @type {Map<string, Row[]>} */
    this.rows = new Map();
    for (const row of grading.rows) {
      this.rows.set(keyOf(row), [...this.rowsAt(row), row]);
    }
    this.history = new Map(grading.history.map((place) => [keyOf(place), place]));
    /** @type {Map<string, Edit>} */
    this.edits = new Map();
    /** The sheet that new edits belong to, or "". */
    this.sheet = "";
    this.load();
  }

  /**
   * Reads the stored edits, and forgets those that a grading has read.
   * @returns {void}
   */
  load() {
    this.edits.clear();
    for (const [key, stored] of this.storage.readAll()) {
      /** @type {Edit} */
      const edit = JSON.parse(stored);
      if (!this.isKnown(edit.place) || !edit.problems.some((id) => problemIDs.includes(id))) continue;
      if (this.seenAt(edit.place).includes(idOf(edit))) this.storage.write(key, null);
      else this.edits.set(key, edit);
    }
  }

  /**
   * Takes over the edits that an older gavel's page has left in this browser, unless the sheets have them.
   * @returns {void}
   */
  adoptOlderEdits() {
    const older = new BrowserStore("gavel ");
    for (const [name, stored] of older.readAll()) {
      // Such a name starts with a hash of the assignment's name.
      if (!name.slice(name.indexOf(" ")).startsWith(` ${location.pathname} edit `)) continue;
      /** @type {{place: Place, entry: Entry, over: string, savedIn: string}} */
      const { place, entry, over, savedIn } = JSON.parse(stored);
      if (!this.isKnown(place)) continue;
      const graded = JSON.stringify(this.graded(place));
      const isRead = savedIn !== "" && (graded !== over || graded === JSON.stringify(entry));
      if (!isRead && !this.edits.has(keyOf(place))) this.edit(place, entry, this.replacedBy(place));
      if (!this.storage.hasFailed) older.write(name, null);
    }
  }

  /**
   * @param {Place} place
   * @returns {Row[]}
   */
  rowsAt(place) {
    return this.rows.get(keyOf(place)) ?? [];
  }

  /**
   * @param {Place} place
   * @returns {string[]} the IDs of all that the gradings have read there
   */
  seenAt(place) {
    return this.history.get(keyOf(place))?.seen ?? [];
  }

  /**
   * @param {Place} place
   * @returns {boolean} whether the class and the rubric still have it
   */
  isKnown(place) {
    const hasItem = grading.rubric.some((item) => item.item === place.item && (item.problem ?? "") === place.problem);
    return versionAt(place) !== "" && (place.item === "" || hasItem);
  }

  /**
   * Joins the sheets' rows for a place, as the grading does.
   * @param {Place} place
   * @returns {Entry}
   */
  graded(place) {
    const all = this.rowsAt(place).filter((row) => !isBlank(row));
    const current = all.filter((row) => row.source === versionAt(place));
    const rows = current.length > 0 ? current : all;
    return { ...joined(rows), source: rows[0]?.source ?? versionAt(place) };
  }

  /**
   * An edit that was made for no sheet, or for one that is no longer named, goes to the chosen one.
   * @param {Edit} edit
   * @returns {string}
   */
  sheetOf(edit) {
    return grading.sheets.includes(edit.sheet) ? edit.sheet : this.sheet;
  }

  /**
   * @param {Place} place
   * @returns {string} the sheet that owns what is said there, or "" if the chosen one does or may
   */
  otherOwner(place) {
    if (isBlank(this.at(place))) return "";
    const edit = this.edits.get(keyOf(place));
    const rows = this.rowsAt(place).filter((row) => !isBlank(row));
    const sheets = edit ? [this.sheetOf(edit)] : rows.map((row) => row.sheet);
    return sheets.includes(this.sheet) ? "" : sheets[0];
  }

  /**
   * Finds what a person must choose between: a version that the sheets have lost, or one that an edit has not seen.
   * @param {Place} place
   * @returns {{points: number | null, comment: string, isLost: boolean} | null} the one that the page does not show
   */
  rival(place) {
    const edit = this.edits.get(keyOf(place));
    const shown = this.at(place);
    for (const isLost of [false, true]) {
      const versions = isLost ? this.history.get(keyOf(place))?.lost : edit && this.rowsAt(place);
      const unseen = (versions ?? []).filter((version) => !edit?.replaces.includes(version.id));
      // An empty list of lost versions says that the place was empty.
      const exists = unseen.length > 0 || (versions?.length === 0 && isLost && !edit);
      const rival = joined(unseen);
      const differs = rival.points !== shown.points || rival.comment !== asRead(shown.comment);
      if (exists && differs) return { ...rival, isLost };
    }
    return null;
  }

  /**
   * @param {Place} place
   * @returns {Entry}
   */
  at(place) {
    return this.edits.get(keyOf(place))?.entry ?? this.graded(place);
  }

  /**
   * @param {Place} place
   * @returns {boolean} whether what is said there is about a source that has been replaced
   */
  isOutdated(place) {
    return !isBlank(this.at(place)) && this.at(place).source !== versionAt(place);
  }

  /**
   * Changes what is said at a place, which then holds for the source that is there now, and is the chosen sheet's.
   * A whole group gets the change, and each member keeps the rest of what is said there.
   * @param {Place} place
   * @param {Partial<Entry>} change
   * @param {boolean} isInView  whether the person sees the place with its rival, and so chooses between them
   * @returns {void}
   */
  change(place, change, isInView) {
    for (const own of withPartners(place)) {
      const settled = isInView && own.student === place.student ? this.seenAt(own) : [];
      const entry = { ...this.at(own), ...change, source: versionAt(own) };
      this.edit(own, entry, [...this.replacedBy(own), ...settled]);
    }
  }

  /**
   * @param {Place} place
   * @returns {string[]} the IDs of what the page shows there, and of all that came before it
   */
  replacedBy(place) {
    const edit = this.edits.get(keyOf(place));
    if (edit) return edit.savedIn === "" ? edit.replaces : [...edit.replaces, idOf(edit)];
    const lost = (this.history.get(keyOf(place))?.lost ?? []).map((version) => version.id);
    return [...this.seenAt(place).filter((id) => !lost.includes(id)), ...this.rowsAt(place).map((row) => row.id)];
  }

  /**
   * @param {Place} place
   * @param {Entry} entry
   * @param {string[]} replaced
   * @returns {void}
   */
  edit(place, entry, replaced) {
    const replaces = [...new Set(replaced)].sort();
    if (isBlank(entry) && replaces.length === 0) this.forget(keyOf(place));
    else this.store({ place, entry, replaces, sheet: this.sheet, problems: problemIDs, savedIn: "" });
  }

  /**
   * @param {Place} place
   * @returns {() => void} a function that puts the place back as it is now, for the whole group
   */
  checkpoint(place) {
    const before = withPartners(place).map((own) => ({ key: keyOf(own), edit: this.edits.get(keyOf(own)) }));
    return () => before.forEach(({ key, edit }) => (edit ? this.store(edit) : this.forget(key)));
  }

  /**
   * @param {string} key
   * @returns {void}
   */
  forget(key) {
    this.edits.delete(key);
    this.storage.write(key, null);
  }

  /**
   * @param {Edit} edit
   * @returns {void}
   */
  store(edit) {
    this.edits.set(keyOf(edit.place), edit);
    this.storage.write(keyOf(edit.place), JSON.stringify(edit));
  }

  /** @returns {Place[]} every place at which something is said, or was lost */
  places() {
    /** @type {Map<string, Place>} */
    const places = new Map();
    const questioned = grading.history.filter((place) => place.lost);
    for (const { student, item, problem, file, line } of [...grading.rows, ...questioned]) {
      const place = { student, item, problem, file, line };
      if (!places.has(keyOf(place))) places.set(keyOf(place), place);
    }
    for (const [key, edit] of this.edits) places.set(key, edit.place);
    return [...places.values()].filter((place) => !isBlank(this.at(place)) || this.rival(place));
  }

  /** @returns {Edit[]} */
  unsaved() {
    return [...this.edits.values()].filter((edit) => edit.savedIn === "");
  }

  /** @returns {Edit[]} those that were saved before the last grading, which has not read them */
  astray() {
    return [...this.edits.values()].filter((edit) => edit.savedIn !== "" && edit.savedIn !== thisGrading);
  }

  /** @returns {void} */
  discardEdits() {
    for (const key of [...this.edits.keys()]) this.forget(key);
  }

  /**
   * @param {Student} student
   * @param {Item} item
   * @returns {boolean}
   */
  awaits(student, item) {
    const place = placeOfItem(student, item);
    if (this.isOutdated(place) || this.rival(place)) return true;
    return this.at(place).points === null && !student.excused.includes(item.item);
  }
}

/**
 * @param {Place} place
 * @returns {Place[]} it, and the same place of each other student who handed in that work
 */
function withPartners(place) {
  const partners = studentsByID.get(place.student)?.partners[place.problem] ?? [];
  return [place.student, ...partners].map((student) => ({ ...place, student }));
}

/**
 * @param {Student} student
 * @param {Item} item
 * @returns {Place}
 */
function placeOfItem(student, item) {
  return { student: student.id, item: item.item, problem: item.problem ?? "", file: "", line: 0 };
}
