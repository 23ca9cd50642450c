// @ts-check
// Writes the sheet that marks: reads.

/** @typedef {Place & Entry & {stamp?: string[]}} SheetRow */

/**
 * @param {Marks} marks
 * @returns {Edit[]} those that belong to the chosen sheet
 */
function editsOfSheet(marks) {
  return [...marks.edits.values()].filter((edit) => marks.sheetOf(edit) === marks.sheet);
}

/**
 * Lists what belongs in the chosen sheet: its edits, and its rows that those do not replace.
 * A removal stays as an empty row with a stamp, so that a grading can tell it from a loss.
 * @param {Marks} marks
 * @returns {SheetRow[]}
 */
function rowsOfSheet(marks) {
  const edits = new Map(editsOfSheet(marks).map((edit) => [keyOf(edit.place), edit]));
  const own = grading.rows.filter((row) => row.sheet === marks.sheet);
  const kept = own.filter((row) => !edits.get(keyOf(row))?.replaces.includes(row.id));
  const edited = [...edits.values()].map((edit) => {
    return { ...edit.place, ...edit.entry, stamp: [idOf(edit), ...edit.replaces] };
  });
  /** @type {SheetRow[]} */
  const rows = [...kept, ...edited].map((row) => (isBlank(row) ? { ...row, source: versionAt(row) } : row));
  const listed = new Set(rows.map(keyOf));
  // A mark that nobody has given keeps an empty row, so that it can be filled in by hand.
  for (const student of grading.students) {
    for (const item of grading.rubric) {
      const place = placeOfItem(student, item);
      if (listed.has(keyOf(place)) || !isBlank(marks.at(place))) continue;
      rows.push({ ...place, points: null, comment: "", source: versionAt(place) });
    }
  }
  const order = new Map(grading.students.map((student, i) => [student.id, i]));
  return rows.sort((a, b) => (order.get(a.student) ?? 0) - (order.get(b.student) ?? 0));
}

/**
 * Quotes a cell. An apostrophe keeps a spreadsheet from running it as a formula, or from changing its digits.
 * @param {string} text
 * @param {boolean} isID
 * @returns {string}
 */
function csvCell(text, isID = false) {
  const isFormula = /^'*\s*[=+\-@]/.test(text);
  const isFragile = isID && /^(0\d+|\d{12,})$/.test(text);
  const guarded = isFormula || isFragile ? `'${text}` : text;
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/**
 * @param {SheetRow[]} rows
 * @param {boolean} withNames
 * @returns {string}
 */
function csvOf(rows, withNames) {
  const lines = [grading.columns.join(",")];
  for (const row of rows) {
    const name = withNames ? studentsByID.get(row.student)?.name : "";
    const cells = [
      csvCell(row.student, true),
      csvCell(row.item, true),
      row.points === null ? "" : String(row.points),
      csvCell(asRead(row.comment)),
      csvCell(row.problem, true),
      csvCell(row.file),
      row.line === 0 ? "" : String(row.line),
      row.source,
      csvCell(name ?? ""),
      row.stamp?.join(" ") ?? "",
    ];
    lines.push(cells.join(","));
  }
  // The byte-order mark tells Excel that this is UTF-8.
  return "\uFEFF" + lines.join("\r\n") + "\r\n";
}

/**
 * Hands the chosen sheet to the browser as a download.
 * @param {Marks} marks
 * @param {boolean} withNames
 * @returns {string} the file's name
 */
function saveSheet(marks, withNames) {
  const csv = csvOf(rowsOfSheet(marks), withNames);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  link.download = marks.sheet.replace(/^.*\//, "").replace(/\.xlsx$/i, ".csv");
  link.click();
  for (const edit of editsOfSheet(marks)) marks.store({ ...edit, sheet: marks.sheet, savedIn: thisGrading });
  return link.download;
}
