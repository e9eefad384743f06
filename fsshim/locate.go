package fsshim

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	maxPathLength = 4096
	maxLinks      = 40
)

// place is a path that has been traced to its mount.
type place struct {
	*mountPoint
	name string // relative to the mount, and clean
}

func (p place) path() string { return path.Join(p.guest, p.name) }

// abs returns the clean, absolute form of a path. A ".." goes where the system
// would take it: to the parent of a link's target, and nowhere from a missing folder.
func (v *View) abs(name string) (string, error) {
	switch {
	case name == "":
		return "", fs.ErrNotExist
	case len(name) >= maxPathLength:
		return "", syscall.ENAMETOOLONG
	case strings.ContainsRune(name, 0):
		return "", syscall.EINVAL
	case os.PathSeparator == '\\' && strings.ContainsAny(name, `\:`):
		return "", refusal("EINVAL", "Paths use forward slashes and no drive letter.")
	}
	if !path.IsAbs(name) {
		name = v.workingDir + "/" + name
	}
	if last := strings.LastIndex(name+"/", "/../"); last >= 0 {
		dir, err := v.followLinks(name[:last+len("/..")])
		return path.Join(dir, name[last+len("/.."):]), err
	}
	return path.Clean(name), nil
}

// Describe returns a path as a list of writes should give it, and whether it lies in the scratch folder.
func (v *View) Describe(name string) (path string, inScratch bool) {
	abs, err := v.abs(name)
	if err != nil {
		return name, false
	}
	_, inScratch = below(v.scratchDir, abs)
	return abs, inScratch
}

// InScratch reports whether a path lies in the run's scratch folder.
func (v *View) InScratch(name string) bool {
	_, inScratch := v.Describe(name)
	return inScratch
}

// locate finds the mount that a clean, absolute path lies in.
func (v *View) locate(abs string) (place, error) {
	if strings.Contains(strings.ToLower(abs), "/"+privatePrefix) {
		return place{}, denial("EACCES", "Names that start with %s are reserved.", privatePrefix)
	}
	if name, ok := below(v.scratchDir, abs); ok {
		scratch, err := v.openScratch()
		return place{scratch, name}, err
	}
	for _, point := range v.points {
		if name, ok := below(point.guest, abs); ok {
			return place{point, name}, nil
		}
	}
	return place{}, v.errOutside()
}

// find is locate for a path as a program wrote it.
func (v *View) find(name string) (place, error) {
	abs, err := v.abs(name)
	if err != nil {
		return place{}, err
	}
	p, err := v.locate(abs)
	if err == nil && strings.HasSuffix(name, "/") {
		if info, err := p.folder.Stat(p.name); err == nil && !info.IsDir() {
			return place{}, syscall.ENOTDIR
		}
	}
	return p, err
}

// passage returns the absolute path if name is a folder on the way to a mount.
// Such a folder exists for programs whether or not any mount holds it.
func (v *View) passage(name string) (string, bool) {
	abs, err := v.abs(name)
	return abs, err == nil && len(v.leadingToMounts(abs)) > 0
}

// Realpath returns the absolute path of an existing file, with every link followed.
func (v *View) Realpath(name string) (real string, err error) {
	defer explain(&err, "lstat", name, "")
	if real, err = v.abs(name); err != nil {
		return "", err
	}
	return v.followLinks(real)
}

// followLinks resolves an absolute path, part by part. It only names a file:
// what confines the later use of that name is os.Root.
func (v *View) followLinks(abs string) (string, error) {
	real := "/"
	parts := strings.Split(abs, "/")
	for i, part := range parts {
		real = path.Join(real, part)
		if part == "" || part == "." || part == ".." || len(v.leadingToMounts(real)) > 0 {
			continue
		}
		p, err := v.locate(real)
		if err != nil {
			return "", err
		}
		// Stat refuses a link that loops, dangles or leads out of the mount.
		info, err := p.folder.Stat(p.name)
		if err != nil {
			return "", err
		}
		if !info.IsDir() && i < len(parts)-1 {
			return "", syscall.ENOTDIR
		}
		if p, err = p.target(); err != nil {
			return "", err
		}
		real = p.path()
	}
	return real, nil
}

// target follows the links in a place's name. Its last part need not exist.
func (p place) target() (place, error) {
	done, rest := ".", p.name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, part)
		if next == ".." {
			return place{}, errEscapes()
		}
		info, err := p.folder.Lstat(next)
		if err != nil && rest != "" {
			return place{}, err
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		if links++; links > maxLinks {
			return place{}, syscall.ELOOP
		}
		link, err := p.folder.Readlink(next)
		if err != nil {
			return place{}, err
		}
		if link = filepath.ToSlash(link); path.IsAbs(link) || filepath.IsAbs(link) {
			return place{}, errEscapes()
		}
		rest = strings.TrimSuffix(link+"/"+rest, "/")
	}
	return place{p.mountPoint, done}, nil
}

// isLink reports whether the last part of the name is a link.
func (p place) isLink() bool {
	info, err := p.folder.Lstat(p.name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
