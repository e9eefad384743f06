package fsshim

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Mount shows a program one folder. Set Host or FS, not both.
type Mount struct {
	// Host is a folder of this machine.
	Host string
	// Guest is where the program finds it: an absolute path with forward
	// slashes. The default is Host's absolute path. A mount of an FS must give it.
	Guest string
	// Writable lets programs change the folder. An FS is always read-only.
	Writable bool
	// FS is mounted in place of a folder. It is trusted to keep its own links
	// inside itself, which os.DirFS does not: mount a folder with Host.
	FS fs.FS
}

// ParseMount reads HOST[:GUEST][:rw]. A last part of "ro" spells out the default.
func ParseMount(spec string) (Mount, error) {
	volume := filepath.VolumeName(spec) // the colon of C:\data parts nothing
	parts := strings.Split(spec[len(volume):], ":")
	mount := Mount{Host: volume + parts[0]}
	parts = parts[1:]
	if last := len(parts) - 1; last >= 0 && (parts[last] == "rw" || parts[last] == "ro") {
		mount.Writable = parts[last] == "rw"
		parts = parts[:last]
	}
	if mount.Host == "" || len(parts) > 1 {
		return Mount{}, fmt.Errorf("mount %q: want HOST[:GUEST][:rw]", spec)
	}
	if len(parts) == 1 {
		mount.Guest = parts[0]
		if !path.IsAbs(mount.Guest) {
			return Mount{}, fmt.Errorf("mount %q: %q is neither an absolute path such as /data nor rw; want HOST[:GUEST][:rw]", spec, mount.Guest)
		}
	}
	return mount, nil
}

// guestPath checks the mount, and returns where programs find it.
func (m Mount) guestPath() (string, error) {
	switch {
	case (m.Host == "") == (m.FS == nil):
		return "", errors.New("set either Host or FS")
	case m.FS != nil && m.Writable:
		return "", errors.New("an FS cannot be writable")
	case path.IsAbs(m.Guest):
		return path.Clean(m.Guest), nil
	case m.Guest != "" || m.FS != nil:
		return "", errors.New("the guest path must be absolute, such as /data")
	}
	host, err := filepath.Abs(m.Host)
	if err != nil {
		return "", err
	}
	return filepath.ToSlash(host[len(filepath.VolumeName(host)):]), nil
}
