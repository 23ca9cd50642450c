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
    this.marks.change(place, change, true);
    box.closest(".entry")?.querySelectorAll(".warning").forEach((warning) => warning.remove());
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
    let undo = this.marks.checkpoint(place);
    box.addEventListener("focus", () => {
      if (box.validity.valid) undo = this.marks.checkpoint(place);
      box.select();
    });
    box.addEventListener("input", () => {
      const typed = box.value.trim().replace(",", ".");
      const isValid = /^(\d+\.?\d{0,4}|\.\d{1,4})$/.test(typed) && Number(typed) <= item.points;
      const isWrong = typed !== "" && !isValid;
      box.setAttribute("aria-invalid", String(isWrong));
      box.setCustomValidity(isWrong ? `Give from 0 to ${item.points} points for ${item.item}, and not ${typed}.` : "");
      if (isWrong) {
        undo();
        this.onChange();
      } else {
        this.change(place, { points: isValid ? Number(typed) : null }, box);
      }
    });
    return box;
  }

  /**
   * Wraps a place's boxes, with all that a person must know or decide before changing it.
   * @param {Place} place
   * @param {(Node | string)[]} children
   * @returns {HTMLElement}
   */
  entry(place, ...children) {
    const entry = element("div", { className: "entry" }, ...children);
    const owner = this.marks.otherOwner(place);
    if (owner === "") this.warn(entry, place);
    else this.lock(entry, place, owner);
    return entry;
  }

  /**
   * Another sheet's mark or comment is changed only on purpose. The first change then moves it to the chosen sheet.
   * @param {HTMLElement} entry
   * @param {Place} place
   * @param {string} owner
   * @returns {void}
   */
  lock(entry, place, owner) {
    const fields = fieldsOf(entry);
    for (const field of fields) field.readOnly = true;
    const take = element("button", { type: "button", className: "take-over" }, "Take it over");
    const note = element("small", { className: "owner" }, `${place.item ? "Marked" : "Written"} in ${owner}. `, take);
    take.addEventListener("click", () => {
      for (const field of fields) field.readOnly = false;
      note.remove();
      this.warn(entry, place);
      fields[0].focus();
    });
    entry.append(note);
  }

  /**
   * @param {HTMLElement} entry
   * @param {Place} place
   * @returns {void}
   */
  warn(entry, place) {
    const rival = this.marks.rival(place);
    const warning = element("p", { className: "warning JE" });
    if (rival) {
      const { points, comment } = rival;
      const lead = rival.isLost ? "The sheet may be an old copy. This was" : "A sheet has since made this";
      const use = this.choice("Use that", entry, place, { points, comment });
      warning.append(`${lead}: ${describe(rival)} `, use, " ", this.choice("Keep this", entry, place, {}));
    } else if (this.marks.isOutdated(place)) {
      const keep = this.choice("It stands", entry, place, {});
      warning.append("This was given for an earlier source. Change it, or: ", keep);
    }
    if (warning.hasChildNodes()) entry.append(warning);
  }

  /**
   * @param {string} label
   * @param {HTMLElement} entry
   * @param {Place} place
   * @param {Partial<Entry>} change
   * @returns {HTMLButtonElement}
   */
  choice(label, entry, place, change) {
    const button = element("button", { type: "button" }, label);
    button.addEventListener("click", () => {
      this.change(place, change, button);
      const { points, comment } = this.marks.at(place);
      for (const field of fieldsOf(entry)) {
        field.value = field.matches(".points") ? String(points ?? "") : comment;
        field.setCustomValidity("");
        field.removeAttribute("aria-invalid");
      }
    });
    return button;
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
   * @param {Student} student
   * @param {Item} item
   * @returns {HTMLElement}
   */
  item(student, item) {
    const place = placeOfItem(student, item);
    const isShared = !item.problem && grading.problems.length > 1;
    const most = element("span", { className: "quiet" }, `of ${item.points}${isShared ? ", for all problems" : ""}`);
    const points = this.points(place, item);
    const label = element("label", {}, item.item, points, most);
    const comment = this.comment(place, `A comment on ${item.item}`);
    comment.placeholder = `A comment on ${item.item}`;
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
    if (!box || box.readOnly) return;
    box.value = withComment(box.value, said);
    box.dispatchEvent(new Event("input"));
    box.focus();
  }
}

/**
 * @param {HTMLElement} entry
 * @returns {(HTMLInputElement | HTMLTextAreaElement)[]}
 */
function fieldsOf(entry) {
  return [...entry.querySelectorAll("input"), ...entry.querySelectorAll("textarea")];
}

/**
 * @param {{points: number | null, comment: string}} said
 * @returns {string}
 */
function describe({ points, comment }) {
  return [String(points ?? ""), comment && `“${comment}”`].filter(Boolean).join(" with ") || "empty";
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

/**
 * Puts a comment in place of an earlier wording of it that is there as whole lines, or else at the end.
 * @param {string} present
 * @param {string[]} earlier
 * @param {string} comment
 * @returns {string}
 */
function withNewWording(present, earlier, comment) {
  const lines = `\n${present.trim()}\n`;
  const found = [comment, ...earlier].filter((wording) => wording !== "" && lines.includes(`\n${wording}\n`));
  // One wording may be a part of another, and the longest is then the whole of what was given.
  const [longest] = found.sort((a, b) => b.length - a.length);
  return (longest ? lines.replace(`\n${longest}\n`, () => `\n${comment}\n`) : lines + comment).trim();
}
