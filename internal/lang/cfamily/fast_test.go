package cfamily

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/lang"
)

func TestHeaderToPrecompile(t *testing.T) {
	for sources, want := range map[string]string{
		"// mine\n#include <bits/stdc++.h>\nint main() {}":                      "bits/stdc++.h",
		"#include <algorithm>\n#include <stdio.h>\n#include<iostream>":          "iostream",
		"#include <iostream>\n#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>": "iostream",
		"#define int long long\n#include <bits/stdc++.h>":                       "",
		"#pragma GCC optimize(3)\n#include <iostream>":                          "",
		"#include \"mine.h\"\n#include <iostream>":                              "",
		"// joined \\\n#include <iostream>":                                     "",
		"#include <cstdio> #include <iostream>":                                 "",
		"#include <map> // keys\r\n#include <iostream>\r\n":                     "iostream",
		"#include <vector>": "",
		"#include <iostream>\n#include <vector>|#include <iostream>\nint n;": "iostream",
		"#include <iostream>|int cout;":                                      "",
	} {
		u := &lang.Unit{Files: map[string]string{}}
		for i, text := range strings.Split(sources, "|") {
			u.Files[fmt.Sprint(i)] = text
			u.Layout.Sources = append(u.Layout.Sources, fmt.Sprint(i))
		}
		if got := headerToPrecompile(u); got != want {
			t.Errorf("%q: got %q, want %q", sources, got, want)
		}
	}
}
