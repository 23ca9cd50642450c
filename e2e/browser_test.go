package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// probe runs a script in a page, and replaces the page with what the script found and any sign of injected markup.
const probe = `<script>addEventListener("load", () => {
	let found = "";
	%s;
	const hacked = document.title === "hacked";
	document.body.textContent = "found " + found + " with " + document.images.length + " pictures, " + hacked;
})</script>`

func openInChromium(t *testing.T, out, page, script string) outcome {
	t.Helper()
	probed := strings.Replace(page, ".html", "-probe.html", 1)
	write(t, out, files{probed: read(t, out, page) + fmt.Sprintf(probe, script)})
	args := []string{
		"--headless",
		"--disable-gpu",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--user-data-dir=" + t.TempDir(),
		"--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	args = append(args, "file://"+out+"/"+probed)
	return run(t, commandIn(out, "chromium", args...)).exits(0)
}

func TestReportInChromium(t *testing.T) {
	t.Parallel()
	require(t, "chromium")
	const markup = `<img src=x onerror=document.title='hacked'>`
	dir := write(t, newCourse(t, 3), files{
		"roster.csv": lines("ID,Name", "a,"+markup, "b,=1+1", "c,C"),
		"in/a/11.sh": `echo "</pre><script>document.title='hacked'</script>" >&2; echo "` + markup + `"`,
		"in/b/11.sh": right,
		"in/c/11.sh": half,

		"in/c/" + markup + ".pdf": "",
	})
	out := t.TempDir()
	grade(t, dir, "in", "--roster", "roster.csv", "--out", out).exits(0)

	t.Run("a name is no formula", func(t *testing.T) {
		contains(t, read(t, out, "grades.csv"), ",'=1+1,")
	})
	t.Run("the table sorts and searches", func(t *testing.T) {
		const script = `
			const links = () => [...document.querySelectorAll("#grades tbody tr:not([hidden]) a")];
			const shown = () => links().map((a) => a.textContent).join("");
			const title = document.querySelectorAll("th")[2];
			title.click();
			title.click();
			found += shown();
			const search = document.getElementById("search");
			search.value = "wa";
			search.dispatchEvent(new Event("input"));
			found += " " + shown()`
		openInChromium(t, out, "index.html", script).says("found bca ca with 0 pictures, false")
	})
	t.Run("the staff's page shows markup as text", func(t *testing.T) {
		const script = `found += document.body.textContent.split("hacked").length > 4`
		openInChromium(t, out, "students/a.html", script).says("found true with 0 pictures, false")
	})
	t.Run("feedback shows the source as text", func(t *testing.T) {
		const script = `found += document.querySelectorAll("ol.source li").length`
		openInChromium(t, out, "feedback/a.html", script).says("found 1 with 0 pictures, false")
	})
}
