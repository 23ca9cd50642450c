package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/remote/git"
)

// repositories lists each student's. Students whose addresses are the same are a group.
func (s *setup) repositories(source serverSource) (all []git.Repository, err error) {
	list := s.roster.list
	if list == nil {
		return nil, source.at.Errorf("a pattern of repositories needs the list of students; add roster:, or an assignment in Canvas or Moodle")
	}
	numbers, err := list.Numbers(nil)
	if err != nil {
		return nil, err
	}
	groups := s.groupsOf(numbers)
	columns := map[string][]string{"id": numbers, "group": groups}
	for _, field := range git.Fields(source.Address) {
		if columns[field] == nil {
			if columns[field], err = list.Column(field); err != nil {
				return nil, err
			}
		}
	}
	places, isTaken := map[string]int{}, map[string]bool{"": true}
	for _, number := range numbers {
		isTaken[classroom.FolderName(number)] = true
	}
	for row, number := range numbers {
		if number == "" || list.Rows[row].IsTest || slices.Index(numbers, number) < row {
			continue
		}
		address, err := git.Expand(source.Address, func(field string) string { return columns[field][row] })
		own := git.Repository{Address: address, Folder: classroom.FolderName(number), Owners: []string{number}}
		if err != nil {
			own.Address, own.Unknown = "", err.Error()
		} else if place, isShared := places[strings.ToLower(address)]; isShared {
			if err := joinRepository(&all[place], number, groups[row], isTaken); err != nil {
				return nil, list.Rows[row].Position.Errorf("%w", err)
			}
			continue
		} else {
			places[strings.ToLower(address)] = len(all)
		}
		all = append(all, own)
	}
	return all, s.chooseBranches(all)
}

// joinRepository refuses students who are in no group, since their roster is likelier to have a slip.
func joinRepository(shared *git.Repository, student, group string, isTaken map[string]bool) error {
	if group == "" {
		return fmt.Errorf("%s and %s both have the repository %s; correct that, or give them a group", shared.Owners[0], student, shared.Address)
	}
	if folder := classroom.FolderName(group); !isTaken[folder] && len(shared.Owners) == 1 {
		isTaken[folder], shared.Folder = true, folder
	}
	shared.Owners = append(shared.Owners, student)
	return nil
}

// groupsOf has each row's group, by the assignment file or else by the roster.
func (s *setup) groupsOf(numbers []string) (groups []string) {
	named := map[string]string{}
	for _, group := range slices.Sorted(maps.Keys(s.assignment.Rules.Groups)) {
		for _, member := range s.assignment.Rules.Groups[group] {
			named[classroom.FoldID(member)] = group
		}
	}
	for row, number := range numbers {
		groups = append(groups, cmp.Or(named[classroom.FoldID(number)], s.roster.list.Rows[row].Group))
	}
	return groups
}

// chooseBranches applies the lines under branches, each of which names a student or a group.
func (s *setup) chooseBranches(all []git.Repository) error {
	var known []string
	places := map[string]int{}
	for i, repository := range all {
		for _, name := range append([]string{repository.Folder}, repository.Owners...) {
			known, places[classroom.FoldID(name)] = append(known, name), i
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.assignment.Branches)) {
		place, isKnown := places[classroom.FoldID(name)]
		if _, hasLeft := s.assignment.Dropped.For(name, ""); !isKnown && !hasLeft {
			return fault.In(s.assignment.file).Errorf("under branches, there is no student or group %q; %s", name, text.Suggest(name, known))
		} else if isKnown {
			all[place].Branch = s.assignment.Branches[name]
		}
	}
	return nil
}
