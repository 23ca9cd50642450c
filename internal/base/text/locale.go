package text

import (
	"cmp"
	"slices"
	"strings"
)

// codePages lists the languages and regions for which Windows saves text in something other than Windows-1252.
// A region's entry comes before its language's.
var codePages = []struct {
	encoding Encoding
	locales  string
}{
	{encoding: "cp949", locales: "ko"},
	{encoding: "cp932", locales: "ja"},
	{encoding: "cp950", locales: "zh_tw zh_hk zh_mo"},
	{encoding: "gbk", locales: "zh"},
	{encoding: "cp874", locales: "th"},
	{encoding: "windows-1250", locales: "bs cs hr hu pl ro sk sl sq"},
	{encoding: "windows-1251", locales: "be bg kk ky mk mn ru sr tg tt uk"},
	{encoding: "windows-1253", locales: "el"},
	{encoding: "windows-1254", locales: "az tr"},
	{encoding: "windows-1255", locales: "he"},
	{encoding: "windows-1256", locales: "ar fa ur"},
	{encoding: "windows-1257", locales: "et lt lv"},
	{encoding: "windows-1258", locales: "vi"},
}

// LocalEncoding is the Windows code page of the locale that the environment names, such as ko_KR.UTF-8.
func LocalEncoding(getenv func(string) string) Encoding {
	locale := strings.ToLower(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")))
	locale, _, _ = strings.Cut(locale, ".")
	locale, _, _ = strings.Cut(locale, "@")
	language, _, _ := strings.Cut(locale, "_")
	for _, page := range codePages {
		locales := strings.Fields(page.locales)
		if slices.Contains(locales, locale) || slices.Contains(locales, language) {
			return page.encoding
		}
	}
	return "windows-1252"
}
