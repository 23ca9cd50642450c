package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/cluster"
)

// linkFlags are those that a coordinator and its workers share.
type linkFlags struct {
	credentialFile string
	pin            cluster.Pin
	wait           time.Duration
}

func (f *linkFlags) add(flags *pflag.FlagSet, awaited string) {
	flags.StringVar(&f.credentialFile, "credential-file", "", "the `FILE` with the server's credential (default: $"+cluster.CredentialVariable+")")
	flags.Func("pin", "trust only the server certificate with this `SHA256`", func(s string) (err error) {
		f.pin, err = cluster.ParsePin(s)
		return err
	})
	f.wait = cluster.DefaultWait
	flags.Func("wait", "how long to do without "+awaited+": a `TIME` such as 2h, or 0 for ever (default 10m)", func(s string) (err error) {
		if f.wait, err = time.ParseDuration(s); err != nil || f.wait < 0 {
			f.wait, err = unit.ParseDuration(s)
		}
		return err
	})
}

func (f *linkFlags) access(url string) (cluster.Access, error) {
	credential, err := cluster.ReadCredential(f.credentialFile)
	return cluster.Access{URL: url, Credential: credential, Pin: f.pin}, err
}

// coordinatorFlags make grade hand its jobs to workers.
type coordinatorFlags struct {
	linkFlags
	listen, url string
}

func (f *coordinatorFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.listen, "listen", "", "let workers join at this `ADDRESS`: 4222 on this machine, 0.0.0.0:4222 from any")
	flags.StringVar(&f.url, "cluster", "", "hand the jobs to workers through the nats-server at this `URL`")
	f.linkFlags.add(flags, "a worker")
}

func (f *coordinatorFlags) wanted() bool { return f.listen != "" || f.url != "" }

func (f *coordinatorFlags) check() error {
	switch {
	case f.listen != "" && f.url != "":
		return errors.New("--listen starts a server, and --cluster uses one that exists; pass one of the two")
	case f.pin != "" && f.url == "":
		return errors.New("--pin is for --cluster; with --listen, gavel makes the certificate")
	case f.credentialFile != "" && !f.wanted():
		return errors.New("--credential-file is for --listen or --cluster; pass one of them")
	}
	return nil
}

func (f *coordinatorFlags) options(d display) (*cluster.Options, error) {
	access, err := f.access(f.url)
	return &cluster.Options{
		Access: access, Listen: f.listen, Wait: f.wait, Say: sayTo(d.log), Status: d.status,
		Invite: func(i cluster.Invitation) { _, _ = fmt.Fprintf(d.log, "Join a worker with:\n  %s\n", f.joinCommand(i)) },
	}, err
}

// joinCommand spells out the credential only for a person, and only if gavel made it. A log may be public.
func (f *coordinatorFlags) joinCommand(i cluster.Invitation) string {
	command := text.Command("gavel", "worker", i.URL, "--pin", string(i.Pin))
	file := f.credentialFile
	switch {
	case i.File != "" && isTerminal(os.Stderr) && os.Getenv("CI") == "":
		return fmt.Sprintf("%s=%s %s", cluster.CredentialVariable, text.Command(string(i.Credential)), command)
	case i.File != "":
		file = i.File
	case file == "":
		return command + "  # with " + cluster.CredentialVariable + " set as it is here"
	}
	file, _ = filepath.Abs(file)
	return command + " " + text.Command("--credential-file", file)
}

// sayTo writes lines that hold words from other machines.
func sayTo(log io.Writer) func(string) {
	if file, ok := log.(*os.File); ok {
		log = logTo(file)
	}
	return func(line string) { _, _ = fmt.Fprintln(log, text.SafeLine(line)) }
}
