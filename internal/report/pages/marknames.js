// @ts-check
// Hides a student's number and name where the work itself has them, as in a file's name or a comment.

const blot = "█████";

/**
 * A short word of Latin letters or digits may as well be code, so it counts only as a whole word, in its own letter case.
 * @param {string} word
 * @returns {string}
 */
function patternFor(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (/^\w{1,3}$/.test(word)) return `\\b${escaped}\\b`;
  return escaped.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}

/**
 * @param {Student} student
 * @returns {{sure: string[], possible: string[]}} patterns that can only be the student, and words that may be code too
 */
function patternsOfName(student) {
  const parts = student.name.split(/[\s,]+/).filter(Boolean);
  // A Korean name is one word, of which all but the first syllable is the given name.
  const givenName = /^\p{Script=Hangul}{3,}$/u.test(student.name) ? student.name.slice(1) : "";
  const pairs = parts.flatMap((a) => parts.filter((b) => b !== a).map((b) => [a, b]));
  const inFull = pairs.flatMap((pair) => ["", "_", " ", ", "].map((gap) => pair.join(gap)));
  const words = [...parts, givenName].filter((word) => word.length >= 2);
  const isLatin = (/** @type {string} */ word) => /^\w+$/.test(word);
  const sure = [student.id, parts.length > 1 ? student.name : "", ...inFull, ...words.filter((word) => !isLatin(word))];
  return {
    sure: sure.filter((word) => word.length >= 2).map(patternFor),
    possible: words.filter(isLatin).map(patternFor),
  };
}

/**
 * @param {HTMLElement} within
 * @returns {Text[]}
 */
function textsOf(within) {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/**
 * In a source that is not coloured, code cannot be told from comments, and so nothing counts as code.
 * @param {HTMLElement} within
 * @returns {Set<Text>} the source's text, less its comments and strings
 */
function codeOf(within) {
  const coloured = [...within.querySelectorAll("ol")].filter((list) => list.querySelector("code span"));
  const isCode = (/** @type {Text} */ text) => text.parentElement?.matches("code, code > :not(.remark, .literal)");
  return new Set(coloured.flatMap(textsOf).filter(isCode));
}

/**
 * One word of a name, such as Price, may be a variable too. The code keeps it, since blots there would spoil
 * the program and give the name away. So does other text that spells it as the code does, and not as the name does.
 * @param {HTMLElement[]} sections
 * @param {Student} student
 * @returns {void}
 */
function blotOut(sections, student) {
  const { sure, possible } = patternsOfName(student);
  const [anySure, anyPossible] = [sure, possible].map((patterns) => new RegExp(patterns.join("|") || "(?!)", "g"));
  const texts = sections.flatMap(textsOf);
  for (const text of texts) text.data = text.data.replace(anySure, blot);
  const code = new Set(sections.flatMap((section) => [...codeOf(section)]));
  const inCode = new Set([...code].flatMap((text) => text.data.match(anyPossible) ?? []));
  for (const text of texts.filter((each) => !code.has(each))) {
    text.data = text.data.replace(anyPossible, (word) => (inCode.has(word) && !student.name.includes(word) ? word : blot));
  }
}
