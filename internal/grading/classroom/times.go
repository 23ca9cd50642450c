package classroom

import (
	"slices"
	"strings"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

var (
	timeTitles = strings.Fields("time submitted submittedat submissiontime timestamp 제출시각 제출시간 제출일시 date")
	// dayTitles are over the date, where the time of day has a column of its own.
	dayTitles     = strings.Fields("date day submissiondate 제출일 날짜")
	studentTitles = slices.Concat(sureTitles, []string{"student"}, loginTitles, []string{"id", "number"}, groupTitles)
	problemTitles = strings.Fields("problem 문제")
	timesTitles   = slices.Concat(timeTitles, dayTitles, studentTitles, problemTitles)
)

// A TimeRow says when a student handed in.
type TimeRow struct {
	// Students holds each cell that may name the student, with the likeliest first.
	Students []string
	// Problem is "" for a time that holds for all of them.
	Problem  string
	Time     time.Time
	Position fault.Position
}

// ReadTimes reads a sheet of when each student handed in. A row with no time is left out.
func ReadTimes(file string, encoding text.Encoding, zone *time.Location) (rows []TimeRow, err error) {
	s, err := readSheet(file, encoding, func(title string) bool { return slices.Contains(timesTitles, title) })
	if err != nil {
		return nil, err
	}
	timeColumn := s.column(timeTitles...)
	if timeColumn == noColumn || s.column(studentTitles...) == noColumn {
		return nil, s.errorf(s.header, "it needs columns titled Student and Time, and may have Problem")
	}
	for _, row := range s.body() {
		spelt := s.cell(row, timeColumn)
		if spelt == "" || spelt == "-" {
			continue
		}
		moment, err := ParseTime(spelt, zone)
		if day := s.column(dayTitles...); err != nil && day != noColumn && day != timeColumn {
			moment, err = ParseTime(s.cell(row, day)+" "+spelt, zone)
		}
		if err != nil {
			return nil, s.errorf(row, "%w", err)
		}
		students := s.studentsIn(row)
		if len(students) == 0 {
			return nil, s.errorf(row, "this time has no student; add the student's number, or remove the row")
		}
		if mangled.MatchString(students[0]) {
			return nil, s.errorf(row, "a spreadsheet has shortened this student number to %s; export the list again",
				students[0])
		}
		rows = append(rows, TimeRow{
			Students: students,
			Problem:  s.id(row, s.column(problemTitles...)),
			Time:     moment.Start,
			Position: s.at(row),
		})
	}
	return rows, nil
}

func (s *sheet) studentsIn(row int) (ids []string) {
	for _, title := range studentTitles {
		// A column of that title may only count the rows, so it is the last resort.
		// So is a group, whose other members a student's own row must not reach.
		if (title == "number" || slices.Contains(groupTitles, title)) && len(ids) > 0 {
			break
		}
		if id := s.id(row, s.column(title)); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
