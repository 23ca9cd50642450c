package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/scaffold"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a manifest, for editors",
		Example: "  gavel schema > " + scaffold.SchemaFile,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(scaffold.Schema)
			return err
		},
	}
}
