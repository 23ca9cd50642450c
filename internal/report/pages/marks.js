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
 * @typedef {Place & Entry & {sheet: string}} Row
 *
 * @typedef {object} Edit
 * @property {Place} place
 * @property {Entry} entry
 * @property {string} over  The entry that the sheets had when the edit was made, as JSON.
 * @property {string} savedIn  The grading whose page saved it to a sheet, or "".
 *
 * @typedef {{item: string, points: number, problem?: string}} Item
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} name
 * @property {string} page
 * @property {number} alias
 * @property {Record<string, string>} versions
 * @property {string[]} excused
 * @property {Record<string, string[]>} partners  The others who handed in the same work, as in versions.
 * @property {string[]} other_files
 *
 * @typedef {{label: string, is_alike: boolean, students: number[]}} Group
 * @typedef {{id: string, groups: Group[]}} Problem
 *
 * @typedef {object} Grading
 * @property {string} key
 * @property {string[]} columns
 * @property {Item[]} rubric
 * @property {string[]} sheets
 * @property {Row[]} rows
 * @property {Student[]} students
 * @property {Problem[]} problems
 */

/** @type {Grading} */
// @ts-expect-error The page defines it.
const grading = gradingData;

// Chromium gives every file the same storage, so the page's place keeps two output folders apart.
const storagePrefix = `gavel ${grading.key} ${location.pathname}`;

// Each grading writes the page anew.
const thisGrading = document.lastModified;

const studentsByID = new Map(grading.students.map((student) => [student.id, student]));

/**
 * @param {Place} place
 * @returns {string}
 */
function keyOf(place) {
  return JSON.stringify([place.student, place.item, place.problem, place.file, place.line]);
}

/**
 * @param {Place} place
 * @returns {string} the version of the source that is there now
 */
function versionAt(place) {
  return studentsByID.get(place.student)?.versions[place.problem] ?? "";
}

/**
 * @param {Entry} entry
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
      this.rows.set(keyOf(row), [...(this.rows.get(keyOf(row)) ?? []), row]);
    }
    /** @type {Map<string, Edit>} */
    this.edits = new Map();
    this.load();
  }

  /**
   * Reads the stored edits, and forgets those that the sheets have taken over.
   * @returns {void}
   */
  load() {
    this.edits.clear();
    for (const [key, stored] of this.storage.readAll()) {
      /** @type {Edit} */
      const edit = JSON.parse(stored);
      const graded = JSON.stringify(this.graded(edit.place));
      const isTakenOver = edit.savedIn !== "" && (graded !== edit.over || graded === JSON.stringify(edit.entry));
      if (isTakenOver) this.storage.write(key, null);
      else if (this.isKnown(edit.place)) this.edits.set(key, edit);
    }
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
    const all = this.rows.get(keyOf(place)) ?? [];
    const current = all.filter((row) => row.source === versionAt(place));
    const rows = current.length > 0 ? current : all;
    const comments = new Set(rows.map((row) => row.comment).filter(Boolean));
    return {
      points: rows.find((row) => row.points !== null)?.points ?? null,
      comment: [...comments].join("\n"),
      source: rows[0]?.source ?? versionAt(place),
    };
  }

  /**
   * @param {Place} place
   * @returns {string[]}
   */
  sheetsThatMark(place) {
    const marking = (this.rows.get(keyOf(place)) ?? []).filter((row) => row.points !== null);
    return [...new Set(marking.map((row) => row.sheet))];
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
   * Changes what is said at a place, which then holds for the source that is there now.
   * A whole group gets the change, and each member keeps the rest of what is said there.
   * @param {Place} place
   * @param {Partial<Entry>} change
   * @returns {void}
   */
  change(place, change) {
    const partners = studentsByID.get(place.student)?.partners[place.problem] ?? [];
    for (const student of [place.student, ...partners]) {
      const own = { ...place, student };
      const entry = { ...this.at(own), ...change, source: versionAt(own) };
      this.store({ place: own, entry, over: JSON.stringify(this.graded(own)), savedIn: "" });
    }
  }

  /**
   * @param {Edit} edit
   * @returns {void}
   */
  store(edit) {
    this.edits.set(keyOf(edit.place), edit);
    this.storage.write(keyOf(edit.place), JSON.stringify(edit));
  }

  /** @returns {Place[]} every place at which something is said */
  places() {
    /** @type {Map<string, Place>} */
    const places = new Map();
    for (const { student, item, problem, file, line } of grading.rows) {
      const place = { student, item, problem, file, line };
      places.set(keyOf(place), place);
    }
    for (const [key, edit] of this.edits) places.set(key, edit.place);
    return [...places.values()].filter((place) => !isBlank(this.at(place)));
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
    for (const key of this.edits.keys()) this.storage.write(key, null);
    this.edits.clear();
  }

  /**
   * @param {Student} student
   * @param {Item} item
   * @returns {boolean}
   */
  awaits(student, item) {
    const place = placeOfItem(student, item);
    return this.isOutdated(place) || (this.at(place).points === null && !student.excused.includes(item.item));
  }
}

/**
 * @param {Student} student
 * @param {Item} item
 * @returns {Place}
 */
function placeOfItem(student, item) {
  return { student: student.id, item: item.item, problem: item.problem ?? "", file: "", line: 0 };
}
