package fsshim

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func addSystemInfo(info *Info, sys any) {
	if stat, ok := sys.(*syscall.Stat_t); ok {
		addUnixInfo(info, stat)
		info.Accessed, info.Changed = time.Unix(stat.Atim.Unix()), time.Unix(stat.Ctim.Unix())
	}
}

// addBirthTime asks statx, as stat does not tell. O_PATH opens nothing but the name.
func addBirthTime(info *Info, root *os.Root, name string) {
	file, err := root.OpenFile(name, unix.O_PATH, 0)
	if err != nil {
		return
	}
	defer file.Close()
	var stat unix.Statx_t
	if unix.Statx(int(file.Fd()), "", unix.AT_EMPTY_PATH, unix.STATX_BTIME, &stat) == nil && stat.Mask&unix.STATX_BTIME != 0 {
		info.Born = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
	}
}
