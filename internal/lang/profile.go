package lang

import "regexp"

// A SlowIO is a way to read or print that has a faster one.
type SlowIO struct {
	// callee matches the library's function that the student's line has called.
	callee *regexp.Regexp
	// code, if not nil, must match that line, since the same functions serve strings and bits too.
	code *regexp.Regexp
	// Activity follows "goes to".
	Activity, Remedy string
}

func slowIO(callee, activity, remedy string) *SlowIO {
	return &SlowIO{callee: regexp.MustCompile(callee), Activity: activity, Remedy: remedy}
}

func (w *SlowIO) onLinesWith(code string) *SlowIO {
	w.code = regexp.MustCompile(code)
	return w
}

var (
	slowInC = []*SlowIO{
		slowIO(`^(\w*_)?f?scanf$`, "reading with scanf", "read with getchar_unlocked or fread"),
		slowIO(`^(\w*_)?fflush$`, "flushing the output", "leave out fflush"),
		slowIO(`^(\w*_)?f?printf(_chk)?$`, "printing with printf", "gather the output in an array, and print it with fwrite"),
	}
	slowInCPP = append([]*SlowIO{
		slowIO(`istream|operator>>|getline`, "reading with cin",
			"start main with ios::sync_with_stdio(false) and cin.tie(nullptr)").onLinesWith(`\bcin\b`),
		slowIO(`ostream|\bendl\b|\bflush\b|operator<< ?<.*char_traits`, "printing with cout",
			`print "\n" in place of endl, after ios::sync_with_stdio(false) and cin.tie(nullptr)`).onLinesWith(`\b(cout|endl)\b`),
	}, slowInC...)
	slowOnJVM = []*SlowIO{
		slowIO(`^java\.util\.Scanner\.`, "reading with Scanner", "read with BufferedReader and StringTokenizer"),
		slowIO(`^java\.io\.Print(Stream|Writer)\.(printf|format)$`, "printing with printf",
			"gather the output in a StringBuilder, without printf or format, and print it once"),
		slowIO(`^java\.lang\.String\.format$`, "printing with format",
			"gather the output in a StringBuilder, without printf or format, and print it once").onLinesWith(`print`),
		slowIO(`^java\.io\.PrintStream\.(print|println|write|flush)$`, "printing piece by piece",
			"gather the output in a StringBuilder, and print it once"),
		slowIO(`^kotlin\.io\.ConsoleKt\.read`, "reading with readLine", "read with System.`in`.bufferedReader()"),
	}
	slowWays = map[Dialect][]*SlowIO{
		C:      slowInC,
		CPP:    slowInCPP,
		Java:   slowOnJVM,
		Kotlin: slowOnJVM,
		Python: {
			slowIO(`^gavel_input$`, "reading with input()", "read with sys.stdin.readline, or all at once with sys.stdin.read"),
			slowIO(`^gavel_print$`, "printing with print()", `gather the lines in a list, and print "\n".join of it once`),
		},
		Go: {
			slowIO(`^fmt\.Scan`, "reading with fmt.Scan", "read through a bufio.Reader or a bufio.Scanner"),
			slowIO(`^fmt\.Fscan`, "reading with fmt.Fscan", "read with a bufio.Scanner and strconv"),
			slowIO(`^fmt\.Print`, "printing with fmt.Print", "print through a bufio.Writer, and flush it at the end"),
		},
		JavaScript: {
			slowIO(`console.* log$|^ (log|consoleCall)$`, "printing with console.log",
				`gather the lines in an array, and print its join("\n") once`),
		},
	}
)

func (l *Language) SlowWay(callee, code string) *SlowIO {
	for _, way := range slowWays[l.Dialect] {
		if way.callee.MatchString(callee) && (way.code == nil || way.code.MatchString(code)) {
			return way
		}
	}
	return nil
}
