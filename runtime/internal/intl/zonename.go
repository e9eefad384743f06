package intl

import (
	"time"

	"github.com/codemode/codemode/runtime/internal/intl/datetime"
)

// ZoneName returns the long English name of t's zone, as Date.prototype.toString shows it.
func ZoneName(t time.Time) string { return datetime.EnglishName(t) }
