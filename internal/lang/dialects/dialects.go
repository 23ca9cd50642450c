// Package dialects registers the built-in dialects with package lang. Import it for that effect.
package dialects

import (
	"gavel/internal/lang"
	"gavel/internal/lang/cfamily"
	"gavel/internal/lang/golang"
	"gavel/internal/lang/js"
	"gavel/internal/lang/jvm"
	"gavel/internal/lang/python"
	"gavel/internal/lang/rust"
)

func init() {
	lang.Register(cfamily.Family, python.Family, golang.Family, jvm.Family, js.Family, rust.Family)
}
