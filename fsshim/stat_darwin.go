package fsshim

import (
	"os"
	"syscall"
	"time"
)

func addSystemInfo(info *Info, sys any) {
	if stat, ok := sys.(*syscall.Stat_t); ok {
		addUnixInfo(info, stat)
		info.Accessed, info.Changed = time.Unix(stat.Atimespec.Unix()), time.Unix(stat.Ctimespec.Unix())
		info.Born = time.Unix(stat.Birthtimespec.Unix())
	}
}

// addBirthTime has nothing to add: stat tells it.
func addBirthTime(*Info, *os.Root, string) {}
