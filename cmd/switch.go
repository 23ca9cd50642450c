package cmd

import (
	"strconv"

	"github.com/spf13/pflag"
)

// addSwitch adds a flag that takes no value, and gives a setting the value on. Without it the setting is zero.
func addSwitch[T comparable](flags *pflag.FlagSet, name string, setting *T, on T, usage string) {
	flag := flags.VarPF(flagSwitch[T]{setting: setting, on: on}, name, "", usage)
	flag.NoOptDefVal = "true"
}

type flagSwitch[T comparable] struct {
	setting *T
	on      T
}

func (s flagSwitch[T]) Type() string { return "bool" }

func (s flagSwitch[T]) IsBoolFlag() bool { return true }

func (s flagSwitch[T]) String() string { return strconv.FormatBool(*s.setting == s.on) }

func (s flagSwitch[T]) Set(spelt string) error {
	isOn, err := strconv.ParseBool(spelt)
	var value T
	if isOn {
		value = s.on
	}
	*s.setting = value
	return err
}
