package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/author"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a manifest, for editors",
		Example: "  gavel schema > " + author.SchemaFile,
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(author.Schema)
			return err
		},
	}
}
