// @ts-check
// Writes the sheet that marks: reads.

/**
 * Lists what belongs in one assistant's sheet: its own rows, and every edit of this browser's.
 * @param {Marks} marks
 * @param {string} sheet
 * @returns {(Place & Entry)[]}
 */
function rowsOfSheet(marks, sheet) {
  const kept = grading.rows.filter((row) => row.sheet === sheet && !marks.edits.has(keyOf(row)));
  const edited = [...marks.edits.values()].map((edit) => ({ ...edit.place, ...edit.entry }));
  /** @type {(Place & Entry)[]} */
  const rows = [...kept, ...edited].filter((row) => !isBlank(row));
  // A mark that nobody has given keeps an empty row, so that it can be filled in by hand.
  for (const student of grading.students) {
    for (const item of grading.rubric) {
      const place = placeOfItem(student, item);
      if (isBlank(marks.at(place))) rows.push({ ...place, points: null, comment: "", source: versionAt(place) });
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
 * @param {(Place & Entry)[]} rows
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
      csvCell(row.comment.trim()),
      csvCell(row.problem, true),
      csvCell(row.file),
      row.line === 0 ? "" : String(row.line),
      row.source,
      csvCell(name ?? ""),
    ];
    lines.push(cells.join(","));
  }
  // The byte-order mark tells Excel that this is UTF-8.
  return "\uFEFF" + lines.join("\r\n") + "\r\n";
}

/**
 * Hands the sheet to the browser as a download.
 * @param {Marks} marks
 * @param {string} sheet
 * @param {boolean} withNames
 * @returns {string} the file's name
 */
function saveSheet(marks, sheet, withNames) {
  const csv = csvOf(rowsOfSheet(marks, sheet), withNames);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  link.download = sheet.replace(/^.*\//, "").replace(/\.xlsx$/i, ".csv");
  link.click();
  for (const edit of [...marks.edits.values()]) marks.store({ ...edit, savedIn: thisGrading });
  return link.download;
}
