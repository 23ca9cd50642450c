// @ts-check
// The class's page links to single cases, which may be folded.

/** @returns {void} */
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

addEventListener("hashchange", unfoldTarget);
unfoldTarget();
