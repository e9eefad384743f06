package fsshim

import (
	"os"
	"syscall"
	"time"
)

func addSystemInfo(info *Info, sys any) {
	if stat, ok := sys.(*syscall.Win32FileAttributeData); ok {
		info.Accessed = time.Unix(0, stat.LastAccessTime.Nanoseconds())
		info.Born = time.Unix(0, stat.CreationTime.Nanoseconds())
	}
}

// addBirthTime has nothing to add: stat tells it.
func addBirthTime(*Info, *os.Root, string) {}
