//go:build linux || darwin

package fsshim

import "syscall"

func addUnixInfo(info *Info, stat *syscall.Stat_t) {
	info.Device, info.Inode, info.Links = uint64(stat.Dev), stat.Ino, uint64(stat.Nlink) //nolint:unconvert // the types differ between systems
	info.UID, info.GID, info.Blocks = stat.Uid, stat.Gid, stat.Blocks
}
