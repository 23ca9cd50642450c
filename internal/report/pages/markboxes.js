// @ts-check
// Makes the boxes in which points and comments are typed. What people wrote only ever becomes text in them.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Boxes {
  /**
   * @param {Marks} marks
   * @param {() => void} onChange
   */
  constructor(marks, onChange) {
    this.marks = marks;
    this.onChange = onChange;
    /**
     * The comment that was last chosen or typed in, to which a reused one is added.
     * @type {HTMLTextAreaElement | null}
     */
    this.lastComment = null;
  }

  /**
   * @param {Place} place
   * @param {Partial<Entry>} change
   * @param {HTMLElement} box
   * @returns {void}
   */
  change(place, change, box) {
    this.marks.change(place, change);
    box.closest(".entry")?.querySelector(".outdated")?.remove();
    this.onChange();
  }

  /**
   * @param {Place} place
   * @param {string} label
   * @returns {HTMLTextAreaElement}
   */
  comment(place, label) {
    const box = element("textarea", { value: this.marks.at(place).comment, ariaLabel: label, rows: 2 });
    box.addEventListener("input", () => this.change(place, { comment: box.value }, box));
    // Tab passes through other boxes on its way to the list of comments, so the focus alone does not choose one.
    for (const kind of ["pointerdown", "input"]) box.addEventListener(kind, () => (this.lastComment = box));
    return box;
  }

  /**
   * Points that are out of range are shown as wrong, and the mark goes back to what it was before the typing.
   * @param {Place} place
   * @param {Item} item
   * @returns {HTMLInputElement}
   */
  points(place, item) {
    const value = String(this.marks.at(place).points ?? "");
    const box = element("input", { className: "points", inputMode: "decimal", autocomplete: "off", value });
    let before = this.marks.at(place).points;
    box.addEventListener("focus", () => {
      if (box.validity.valid) before = this.marks.at(place).points;
      box.select();
    });
    box.addEventListener("input", () => {
      const typed = box.value.trim().replace(",", ".");
      const isValid = /^(\d+\.?\d{0,4}|\.\d{1,4})$/.test(typed) && Number(typed) <= item.points;
      const isWrong = typed !== "" && !isValid;
      box.setAttribute("aria-invalid", String(isWrong));
      box.setCustomValidity(isWrong ? `Give from 0 to ${item.points} points.` : "");
      const points = isValid ? Number(typed) : null;
      this.change(place, { points: isWrong ? before : points }, box);
    });
    return box;
  }

  /**
   * Wraps a place's boxes, with a warning if they speak of a source that has been replaced.
   * @param {Place} place
   * @param {(Node | string)[]} children
   * @returns {HTMLElement}
   */
  entry(place, ...children) {
    const entry = element("div", { className: "entry" }, ...children);
    if (this.marks.isOutdated(place)) {
      const keep = element("button", { type: "button" }, "It stands");
      keep.addEventListener("click", () => this.change(place, {}, keep));
      entry.append(element("p", { className: "outdated JE" }, "This was given for an earlier source. Change it, or: ", keep));
    }
    return entry;
  }

  /**
   * @param {HTMLTextAreaElement | null} box
   * @returns {void}
   */
  choose(box) {
    this.lastComment = box;
    box?.focus();
  }

  /**
   * Another assistant's mark cannot be changed here, since two sheets that disagree are refused.
   * @param {Student} student
   * @param {Item} item
   * @param {string} ownSheet
   * @returns {HTMLElement}
   */
  item(student, item, ownSheet) {
    const place = placeOfItem(student, item);
    const isShared = !item.problem && grading.problems.length > 1;
    const most = element("span", { className: "quiet" }, `of ${item.points}${isShared ? ", for all problems" : ""}`);
    const points = this.points(place, item);
    const label = element("label", {}, item.item, points, most);
    const comment = this.comment(place, `A comment on ${item.item}`);
    comment.placeholder = `A comment on ${item.item}`;
    const others = this.marks.sheetsThatMark(place).filter((sheet) => sheet !== ownSheet);
    if (others.length > 0) {
      points.readOnly = true;
      comment.readOnly = true;
      const note = element("small", {}, `Marked in ${others.join(" and ")}. Choose that sheet to change it.`);
      return element("div", { className: "entry" }, label, note, comment);
    }
    return this.entry(place, label, comment);
  }

  /**
   * @param {Place} place
   * @param {string} label
   * @returns {HTMLElement}
   */
  labelledComment(place, label) {
    return this.entry(place, element("label", {}, label, this.comment(place, label)));
  }

  /**
   * Puts a box under a line of the source, unless it has one.
   * @param {Place} place
   * @param {Element} line
   * @returns {HTMLTextAreaElement}
   */
  underLine(place, line) {
    const present = line.querySelector("textarea");
    if (present) return present;
    const box = this.comment(place, `A comment on line ${place.line}`);
    const entry = this.entry(place, box);
    entry.classList.add("note", "Comment");
    line.append(entry);
    return box;
  }

  /**
   * Lists the comments given so far, with the most used first.
   * @returns {HTMLButtonElement[]}
   */
  reusable() {
    const mostShown = 50;
    /** @type {Map<string, number>} */
    const uses = new Map();
    for (const place of this.marks.places()) {
      const said = this.marks.at(place).comment.trim();
      if (said !== "") uses.set(said, (uses.get(said) ?? 0) + 1);
    }
    const commonest = [...uses].sort((a, b) => b[1] - a[1]).slice(0, mostShown);
    return commonest.map(([said]) => element("button", { type: "button", onclick: () => this.reuse(said) }, said));
  }

  /**
   * @param {string} said
   * @returns {void}
   */
  reuse(said) {
    const box = this.lastComment;
    if (!box) return;
    box.value = withComment(box.value, said);
    box.dispatchEvent(new Event("input"));
    box.focus();
  }
}

/**
 * Adds a comment to what is said already, unless that holds it.
 * @param {string} present
 * @param {string} added
 * @returns {string}
 */
function withComment(present, added) {
  return present.includes(added) ? present : `${present.trim()}\n${added}`.trim();
}
