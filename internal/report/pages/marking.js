// @ts-check
// Shows one student's work on one problem, and moves through the class.

/** @typedef {{results: string, source: string}} Part  One problem of one student, as markup that gavel has escaped. */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const problemChoice = /** @type {HTMLSelectElement} */ (byID("problem"));
const studentChoice = /** @type {HTMLSelectElement} */ (byID("student"));
const sheetChoice = /** @type {HTMLSelectElement} */ (byID("sheet"));
const fileChoice = /** @type {HTMLSelectElement} */ (byID("file"));
const lineBox = /** @type {HTMLInputElement} */ (byID("line"));
const hideNames = /** @type {HTMLInputElement} */ (byID("hide-names"));
const onlyMine = /** @type {HTMLInputElement} */ (byID("only-mine"));

const settings = new BrowserStore(`${storagePrefix} setting `);
// This comes before any edit is forgotten, so that the page of an earlier grading stops saving.
settings.write("grading", thisGrading);
const marks = new Marks();
const boxes = new Boxes(marks, showProgress);

const sheetsWithShares = new Set(grading.students.map((student) => student.sheet).filter(Boolean));

/** @type {Map<string, Part[]>} */
const loadedWork = new Map();

/** @returns {Problem} */
function currentProblem() {
  return grading.problems[problemChoice.selectedIndex];
}

/** @returns {Student} */
function currentStudent() {
  return grading.students[Number(studentChoice.value)];
}

/** @returns {Item[]} */
function currentItems() {
  return grading.rubric.filter((item) => !item.problem || item.problem === currentProblem().id);
}

/**
 * A sheet that has no share, as in a class of one, lists the whole class.
 * @param {Student} student
 * @returns {boolean}
 */
function isListed(student) {
  return !onlyMine.checked || student.sheet === marks.sheet || !sheetsWithShares.has(marks.sheet);
}

/** @returns {Group[]} the current problem's, with only the students who are listed */
function currentGroups() {
  const isKept = (/** @type {number} */ i) => isListed(grading.students[i]);
  const groups = currentProblem().groups.map((group) => ({ ...group, students: group.students.filter(isKept) }));
  return groups.filter((group) => group.students.length > 0);
}

/**
 * @param {Student} student
 * @returns {boolean}
 */
function isUnmarked(student) {
  return currentItems().some((item) => marks.awaits(student, item));
}

/**
 * @param {Student} student
 * @param {string} file
 * @param {number} line
 * @returns {Place}
 */
function commentPlace(student, file = "", line = 0) {
  return { student: student.id, item: "", problem: currentProblem().id, file, line };
}

/**
 * @param {Student} student
 * @returns {string}
 */
function nameOf(student) {
  return hideNames.checked ? `Student ${student.alias}` : `${student.id} ${student.name}`.trim();
}

/**
 * @param {Student} student
 * @returns {string}
 */
function optionText(student) {
  const isDone = currentItems().length > 0 && !isUnmarked(student);
  return nameOf(student) + (isDone ? " ✓" : "");
}

/**
 * Lists the class by its mistakes on the current problem.
 * @param {number} chosen  the place of the student to stay with, or -1
 * @returns {void}
 */
function listStudents(chosen) {
  const groups = currentGroups().map((group) => {
    const options = group.students.map((i) => new Option(optionText(grading.students[i]), String(i), false, i === chosen));
    return element("optgroup", { label: `${group.label} (${group.students.length})` }, ...options);
  });
  studentChoice.replaceChildren(...groups);
}

/** @returns {void} */
function showProgress() {
  studentChoice.selectedOptions[0].text = optionText(currentStudent());
  const notes = [];
  const left = grading.students.filter(isListed).filter(isUnmarked).length;
  if (currentItems().length > 0) notes.push(`students left to mark: ${left}`);
  const unsaved = marks.unsaved().map((edit) => marks.sheetOf(edit));
  for (const sheet of new Set(unsaved)) {
    const count = unsaved.filter((each) => each === sheet).length;
    notes.push(`changes not yet saved to ${sheet === marks.sheet ? "the sheet" : sheet}: ${count}`);
  }
  byID("progress").textContent = notes.join("; ");
  byID("discard").hidden = marks.edits.size === 0;
  byID("astray").hidden = marks.astray().length === 0;
  if (marks.storage.hasFailed) say("This browser keeps nothing for this page. Save the sheet before you close or reload it.");
}

/**
 * @param {string} message
 * @returns {void}
 */
function say(message) {
  byID("message").textContent = message;
}

/** @returns {HTMLInputElement | null} a box whose points cannot be given */
function wrongPoints() {
  return byID("items").querySelector("input:invalid");
}

/** @returns {void} */
function showStudent() {
  const refused = wrongPoints()?.validationMessage;
  const student = currentStudent();
  const group = /** @type {Group} */ (currentGroups().find((each) => each.students.includes(Number(studentChoice.value))));
  settings.write("place", JSON.stringify({ problem: currentProblem().id, student: student.id }));
  byID("who").textContent = nameOf(student);
  byID("group").textContent = `${group.label}: ${group.students.indexOf(Number(studentChoice.value)) + 1} of ${group.students.length}`;
  byID("handed-in").textContent = describeUploads(student);
  byID("items").replaceChildren(...currentItems().map((item) => boxes.item(student, item)));
  showComments(student, group);
  byID("used").replaceChildren(...boxes.reusable());
  byID("reusable").hidden = byID("used").childElementCount === 0;
  say(refused ? `A mark stays as it was. ${refused}` : "");
  showProgress();
  byID("source").replaceChildren();
  byID("results").replaceChildren();
  loadWork(student);
}

/**
 * @param {Student} student
 * @returns {string}
 */
function describeUploads(student) {
  const told = [];
  const partners = student.partners[currentProblem().id] ?? [];
  if (partners.length > 0) {
    const names = partners.map((id) => nameOf(/** @type {Student} */ (studentsByID.get(id))));
    told.push(`Handed in with ${names.join(", ")}, who get what you type here too.`);
  }
  if (student.other_files.length > 0) {
    const files = hideNames.checked ? `${student.other_files.length} more, whose names are hidden` : student.other_files.join(", ");
    told.push(`Other files in the download: ${files}.`);
  }
  return told.join(" ");
}

/**
 * @param {Student} student
 * @param {Group} group
 * @returns {void}
 */
function showComments(student, group) {
  const onProblem = boxes.labelledComment(commentPlace(student), "Comment on this problem");
  if (group.is_alike && group.students.length > 1) {
    const words = `Give it to all ${group.students.length} with this mistake`;
    onProblem.append(element("button", { id: "share", onclick: () => shareComment(student, group) }, words));
  }
  byID("comments").replaceChildren(onProblem);
  const onAll = { ...commentPlace(student), problem: "" };
  if (grading.problems.length > 1 || !isBlank(marks.at(onAll)) || marks.rival(onAll)) {
    byID("comments").append(boxes.labelledComment(onAll, "Comment on all of the work"));
  }
  boxes.lastComment = onProblem.querySelector("textarea");
}

/**
 * Gives a student's comment to the group, in place of its earlier wording: what this browser last shared
 * with each of them, or else what the student had at the last grading.
 * @param {Student} student
 * @param {Group} group
 * @returns {void}
 */
function shareComment(student, group) {
  const said = marks.at(commentPlace(student)).comment.trim();
  if (said === "") {
    say("Write the comment first.");
    return;
  }
  const places = group.students.map((i) => commentPlace(grading.students[i]));
  const own = places.filter((place) => marks.otherOwner(place) === "");
  const shared = settings.readAll();
  const graded = marks.graded(commentPlace(student)).comment;
  for (const place of own) {
    const name = `shared ${keyOf(place)}`;
    const present = marks.isOutdated(place) ? "" : marks.at(place).comment;
    const earlier = [shared.get(name) ?? "", graded];
    const isWritten = withPartners(commentPlace(student)).some((each) => each.student === place.student);
    if (!isWritten) marks.change(place, { comment: withNewWording(present, earlier, said) }, false);
    settings.write(name, said);
  }
  showProgress();
  const others = places.length - own.length;
  if (others === 0) say(`All ${places.length} have this comment now.`);
  else say(`Given to ${own.length} of ${places.length}. Another sheet has the comment of the rest.`);
}

/**
 * @param {Student} student
 * @returns {void}
 */
function loadWork(student) {
  if (loadedWork.has(student.id)) {
    showWork(student);
    return;
  }
  const script = element("script", { src: `students/${encodeURIComponent(student.page)}.js` });
  script.addEventListener("load", () => script.remove());
  script.addEventListener("error", () => say("The student's work is not there. Keep this page beside the folder students."));
  document.head.append(script);
}

/**
 * Each student's script calls this.
 * @param {{student: string, parts: Part[]}} work
 * @returns {void}
 */
function receiveWork(work) {
  loadedWork.set(work.student, work.parts);
  if (work.student === currentStudent().id) showWork(currentStudent());
}

/**
 * @param {Student} student
 * @returns {void}
 */
function showWork(student) {
  const part = /** @type {Part[]} */ (loadedWork.get(student.id))[problemChoice.selectedIndex];
  byID("source").innerHTML = part.source || "<p>There is no program to show.</p>";
  byID("results").innerHTML = part.results;
  if (hideNames.checked) blotOut([byID("source"), byID("results")], student);
  const headings = [...byID("source").querySelectorAll("h3.file")];
  fileChoice.replaceChildren(...sourceLists().map((list, i) => new Option(headings[i].textContent ?? "", list.dataset.file)));
  fileChoice.hidden = fileChoice.length < 2;
  byID("line-form").hidden = fileChoice.length === 0;
  showLineComments(student);
}

/** @returns {HTMLOListElement[]} */
function sourceLists() {
  return [...byID("source").querySelectorAll("ol")].filter((list) => list.matches(".source"));
}

/**
 * @param {string} file  may be "" if there is only one
 * @param {number} number
 * @returns {Element | undefined}
 */
function findLine(file, number) {
  const lists = sourceLists();
  const list = lists.find((each) => each.dataset.file === file || (file === "" && lists.length === 1));
  return list?.children[number - 1];
}

/**
 * A comment whose line the source lacks is listed with the others, so that it can still be changed.
 * @param {Student} student
 * @returns {void}
 */
function showLineComments(student) {
  for (const lost of byID("comments").querySelectorAll(".lost")) lost.remove();
  for (const place of marks.places()) {
    const isInSource = place.item === "" && (place.line !== 0 || place.file !== "");
    if (place.student !== student.id || place.problem !== currentProblem().id || !isInSource) continue;
    const line = findLine(place.file, place.line);
    if (line && !line.querySelector("textarea")) {
      boxes.underLine(place, line);
    } else {
      const entry = boxes.labelledComment(place, `Comment on ${place.file} ${place.line || ""}`);
      entry.classList.add("lost");
      byID("comments").append(entry);
    }
  }
}

/**
 * @param {string} file
 * @param {number} number
 * @returns {void}
 */
function commentOnLine(file, number) {
  const line = findLine(file, number);
  if (line) boxes.choose(boxes.underLine(commentPlace(currentStudent(), file, number), line));
  else say(`There is no line ${number}.`);
}

/**
 * @param {number} index  a place in the list as it is shown
 * @returns {void}
 */
function goTo(index) {
  const wrong = wrongPoints();
  if (wrong) {
    wrong.reportValidity();
  } else if (index < 0 || index >= studentChoice.length) {
    say("There is no further student.");
  } else {
    studentChoice.selectedIndex = index;
    showStudent();
    scrollTo(0, 0);
  }
}

/** @returns {void} */
function goToUnmarked() {
  const waits = [...studentChoice.options].map((option) => isUnmarked(grading.students[Number(option.value)]));
  const later = waits.indexOf(true, studentChoice.selectedIndex + 1);
  goTo(later >= 0 ? later : waits.indexOf(true));
}

/**
 * Moves to the next box for points, and from the last to the next student's first.
 * @param {Element} box
 * @returns {void}
 */
function leavePoints(box) {
  const all = [...byID("items").querySelectorAll("input")];
  let next = all[all.findIndex((each) => each === box) + 1];
  if (!next) {
    goTo(studentChoice.selectedIndex + 1);
    next = byID("items").querySelectorAll("input")[0];
  }
  next.focus();
}

/**
 * By the key's place, so that they work while Hangul is being typed too.
 * @type {Record<string, () => void>}
 */
const keys = {
  KeyN: () => goTo(studentChoice.selectedIndex + 1),
  KeyP: () => goTo(studentChoice.selectedIndex - 1),
  KeyU: goToUnmarked,
  KeyM: () => byID("items").querySelector("input")?.focus(),
  KeyC: () => boxes.choose(byID("comments").querySelector("textarea")),
  KeyR: () => byID("used").querySelector("button")?.focus(),
  KeyL: () => lineBox.focus(),
};

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function handleKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const letter = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  if (event.key === "Escape") {
    if (target instanceof HTMLTextAreaElement) boxes.lastComment = target;
    byID("who").focus({ preventScroll: true });
  } else if (event.key === "Enter" && target.matches(".points")) {
    leavePoints(target);
  } else if (keys[letter] && !target.matches("textarea, input:not([type=checkbox])")) {
    event.preventDefault();
    keys[letter]();
  }
}

/**
 * @param {MouseEvent} event
 * @returns {void}
 */
function handleSourceClick(event) {
  const line = /** @type {Element} */ (event.target).closest(".source > li > :is(code, .prose)")?.parentElement;
  const list = line?.parentElement;
  const isSelecting = getSelection()?.isCollapsed === false;
  if (line && list && !isSelecting) commentOnLine(list.dataset.file ?? "", [...list.children].indexOf(line) + 1);
}

/**
 * The page of a later grading forgets the edits that it has read, so a sheet from this one would lack them.
 * @returns {boolean}
 */
function isSuperseded() {
  const latest = settings.readAll().get("grading");
  return !settings.hasFailed && !marks.storage.hasFailed && latest !== undefined && latest !== thisGrading;
}

/** @returns {Edit | undefined} one whose points differ from those that a sheet has got since */
function findClash() {
  return editsOfSheet(marks).find(({ place, entry }) => {
    const rival = marks.rival(place);
    return rival && !rival.isLost && rival.points !== null && entry.points !== null && rival.points !== entry.points;
  });
}

/** @returns {boolean} whether the sheet can be saved. If not, the page shows why. */
function checkBeforeSaving() {
  const wrong = wrongPoints();
  const clash = findClash();
  if (wrong) {
    say(`Nothing is saved yet. ${wrong.validationMessage}`);
    wrong.focus();
  } else if (marks.sheet === "") {
    say("Choose your sheet first.");
    sheetChoice.focus();
  } else if (isSuperseded()) {
    say("Nothing is saved yet. The class has been graded again, so reload this page first. Your changes are kept.");
  } else if (clash) {
    showPlace(clash.place.student, clash.place.problem);
    say(`Nothing is saved yet. Choose between the two marks for ${clash.place.item} first.`);
  } else {
    return true;
  }
  return false;
}

/** @returns {void} */
function save() {
  if (!checkBeforeSaving()) return;
  const saved = saveSheet(marks, !hideNames.checked);
  showProgress();
  const where = /\.xlsx$/i.test(marks.sheet) ? "Name it under marks: in place of" : "Put it in the place of";
  const unread = grading.unread[marks.sheet];
  const caution = unread ? ` It lacks column ${unread.join(" and ")}, so keep a copy of the old sheet.` : "";
  say(`Your browser has saved ${saved} among its downloads. ${where} ${marks.sheet}, and grade again.${caution}`);
}

/**
 * Goes to a student, even to one outside the chosen sheet's share.
 * @param {string | undefined} id
 * @param {string | undefined} problem
 * @returns {void}
 */
function showPlace(id, problem) {
  const chosen = grading.students.findIndex((student) => student.id === id);
  if (chosen >= 0 && !isListed(grading.students[chosen])) onlyMine.checked = false;
  if (problem && problemIDs.includes(problem)) problemChoice.value = problem;
  listStudents(chosen);
  showStudent();
}

/** @returns {void} */
function restore() {
  const stored = settings.readAll();
  hideNames.checked = stored.get("hide names") === "true";
  onlyMine.checked = stored.get("only mine") === "true";
  sheetChoice.append(...grading.sheets.map((sheet) => new Option(sheet, sheet)));
  if (grading.sheets.length > 1) sheetChoice.value = stored.get("sheet") ?? "";
  marks.sheet = sheetChoice.value;
  marks.adoptOlderEdits();
  byID("sheet-choice").hidden = grading.sheets.length < 2;
  byID("share-choice").hidden = grading.sheets.length < 2;
  byID("next-unmarked").hidden = grading.rubric.length === 0;

  // A link from the class's page says where to start. It is then dropped, so that a reload stays with the work.
  const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  /** @type {{problem?: string, student?: string}} */
  const place = location.hash ? linked : JSON.parse(stored.get("place") ?? "{}");
  history.replaceState(null, "", location.pathname);
  problemChoice.append(...problemIDs.map((id) => new Option(id, id)));
  showPlace(place.student, place.problem);
}

/** @returns {void} */
function showAgain() {
  listStudents(Number(studentChoice.value));
  showStudent();
}

/** @returns {void} */
function takeOtherTabsEdits() {
  // Loading would forget the edits that the browser had no room for.
  if (marks.storage.hasFailed) return;
  if (isSuperseded()) {
    location.reload();
    return;
  }
  marks.load();
  showAgain();
}

/** @returns {void} */
function listen() {
  addEventListener("keydown", handleKey);
  byID("next").addEventListener("click", keys.KeyN);
  byID("previous").addEventListener("click", keys.KeyP);
  byID("next-unmarked").addEventListener("click", goToUnmarked);
  byID("save").addEventListener("click", save);
  byID("source").addEventListener("click", handleSourceClick);
  studentChoice.addEventListener("change", showStudent);
  problemChoice.addEventListener("change", showAgain);
  sheetChoice.addEventListener("change", () => {
    marks.sheet = sheetChoice.value;
    settings.write("sheet", marks.sheet);
    showAgain();
  });
  onlyMine.addEventListener("change", () => {
    settings.write("only mine", String(onlyMine.checked));
    showAgain();
    if (marks.sheet === "") say("Choose your sheet, to see its share of the class.");
  });
  byID("discard").addEventListener("click", () => {
    if (!confirm("Forget every change that the last grading has not read?")) return;
    marks.discardEdits();
    showAgain();
  });
  hideNames.addEventListener("change", () => {
    settings.write("hide names", String(hideNames.checked));
    showAgain();
  });
  byID("line-form").addEventListener("submit", (event) => {
    event.preventDefault();
    commentOnLine(fileChoice.value, lineBox.valueAsNumber);
    lineBox.value = "";
  });
  // Another tab that saves its sheet sends an event for each of its edits.
  let waiting = 0;
  addEventListener("storage", (event) => {
    if (!event.key?.startsWith(marks.storage.prefix) && event.key !== `${settings.prefix}grading`) return;
    clearTimeout(waiting);
    waiting = setTimeout(takeOtherTabsEdits, 100);
  });
  addEventListener("beforeunload", (event) => {
    if (marks.storage.hasFailed && marks.unsaved().length > 0) event.preventDefault();
  });
}

if (grading.students.length === 0) {
  say("The class has no students.");
} else {
  restore();
  listen();
}
