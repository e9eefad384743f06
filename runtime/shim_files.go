package runtime

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"time"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// fileRequest holds the arguments of every file operation. None refers to an
// earlier one, so a resumed run needs nothing but its scratch files.
type fileRequest struct {
	Path      string      `json:"path"`
	Dest      string      `json:"dest"`
	Offset    int64       `json:"offset"`
	Length    int64       `json:"length"`
	Inode     uint64      `json:"inode,string"`
	Mode      fs.FileMode `json:"mode"`
	Append    bool        `json:"append"`
	Exclusive bool        `json:"exclusive"`
	Recursive bool        `json:"recursive"`
	Write     bool        `json:"write"`
	Optional  bool        `json:"optional"`
	Holding   bool        `json:"holding"`
	Accessed  float64     `json:"atime"`
	Modified  float64     `json:"mtime"`
	Patterns  []string    `json:"patterns"`
	Exclude   []string    `json:"exclude"`
}

// fileCall is one file operation under way.
type fileCall struct {
	fileRequest
	ctx   context.Context
	files *fsshim.View
	data  []byte
	// asks says that each write outside the scratch folder needs approval.
	asks bool
}

// fileOperation gives nil, a file's bytes, or a value to send as JSON.
type fileOperation func(fileCall) (any, error)

func fileEffects() map[string]effect {
	return map[string]effect{
		"fs.folders": fileRead(func(c fileCall) (any, error) {
			return map[string]string{"cwd": c.files.WorkingDir(), "tmpdir": c.files.ScratchDir()}, nil
		}),
		"fs.changed": fileRead(func(c fileCall) (any, error) {
			info, _ := c.files.Lstat(c.Path) // the operation that follows reports a missing file
			return info.Changed.String(), nil
		}),
		"fs.open":     fileRead(fileCall.open),
		"fs.glob":     fileRead(fileCall.glob),
		"fs.list":     fileRead(fileCall.list),
		"fs.read":     fileRead(func(c fileCall) (any, error) { return c.files.ReadFile(c.Path) }),
		"fs.readAt":   fileRead(func(c fileCall) (any, error) { return c.files.ReadAt(c.Path, c.Offset, c.Length, c.Inode) }),
		"fs.stat":     fileRead(func(c fileCall) (any, error) { return nodeStats(c.files.Stat(c.Path)) }),
		"fs.lstat":    fileRead(func(c fileCall) (any, error) { return nodeStats(c.files.Lstat(c.Path)) }),
		"fs.access":   fileRead(func(c fileCall) (any, error) { return nil, c.files.Access(c.Path, int(c.Mode)) }),
		"fs.realpath": fileRead(func(c fileCall) (any, error) { return c.files.Realpath(c.Path) }),
		"fs.readlink": fileRead(func(c fileCall) (any, error) { return c.files.Readlink(c.Path) }),

		"fs.write": fileWrite("write", func(c fileCall) (any, error) {
			return nil, c.files.WriteFile(c.Path, c.data, fsshim.WriteOptions{Append: c.Append, Exclusive: c.Exclusive, Mode: c.Mode})
		}),
		"fs.mkdir": fileWrite("mkdir", func(c fileCall) (any, error) {
			if c.Recursive {
				return c.files.MkdirAll(c.Path, c.Mode)
			}
			return nil, c.files.Mkdir(c.Path, c.Mode)
		}),
		"fs.utimes": fileWrite("touch", func(c fileCall) (any, error) {
			return nil, c.files.Chtimes(c.Path, timeAt(c.Accessed), timeAt(c.Modified))
		}),
		"fs.writeAt":  fileWrite("write", func(c fileCall) (any, error) { return nil, c.files.WriteAt(c.Path, c.data, c.Offset) }),
		"fs.truncate": fileWrite("truncate", func(c fileCall) (any, error) { return nil, c.files.Truncate(c.Path, c.Length) }),
		"fs.chmod":    fileWrite("chmod", func(c fileCall) (any, error) { return nil, c.files.Chmod(c.Path, c.Mode) }),
		"fs.rename":   fileWrite("rename", func(c fileCall) (any, error) { return nil, c.files.Rename(c.ctx, c.Path, c.Dest) }),
		"fs.copy":     fileWrite("copy", func(c fileCall) (any, error) { return nil, c.files.CopyFile(c.ctx, c.Path, c.Dest, c.Exclusive) }),
		"fs.unlink":   fileWrite("remove", func(c fileCall) (any, error) { return nil, c.files.Unlink(c.Path) }),
		"fs.rmdir":    fileWrite("remove", func(c fileCall) (any, error) { return nil, c.files.Rmdir(c.Path) }),
		"fs.remove":   fileWrite("remove", func(c fileCall) (any, error) { return nil, c.files.RemoveAll(c.ctx, c.Path) }),
	}
}

func fileRead(operation fileOperation) effect {
	return effect{run: withArgs(func(r *run, ctx context.Context, request fileRequest, data []byte) realm.Answer {
		asks, _ := r.engine.needsApproval(nil, true)
		value, err := operation(fileCall{request, ctx, r.files, data, asks})
		if err != nil {
			return fileFailure(err)
		}
		switch value := value.(type) {
		case nil:
			return realm.Answer{}
		case []byte:
			return realm.Answer{Data: value}
		}
		return answerWith(value)
	})}
}

// fileWrite is a write unless it stays in the scratch folder. Its description is a verb and then what it changes.
func fileWrite(verb string, operation fileOperation) effect {
	write := fileRead(operation)
	write.write = func(r *run, raw realm.Request) string {
		var request fileRequest
		if wire.Unmarshal(raw.Args, &request) != nil {
			return "" // and it is refused
		}
		source, inScratch := r.files.Describe(request.Path)
		dest, toScratch := r.files.Describe(request.Dest)
		switch {
		case verb == "copy" || verb == "rename" && inScratch:
			if !toScratch {
				return "write " + dest
			}
		case verb == "rename":
			return "rename " + source + " to " + dest
		case inScratch:
		case request.Append:
			return "append " + source
		default:
			return verb + " " + source
		}
		return ""
	}
	return write
}

func fileFailure(err error) realm.Answer {
	answer := refusal(KindException, "%v", err)
	answer.Failure.Kind = "" // keeps the error's class in what the model reads
	if failure, ok := errors.AsType[*fsshim.Error](err); ok {
		if answer.Failure.Code = failure.Code; failure.Denied {
			answer.Failure.Kind = string(KindDenied)
		}
	}
	return answer
}

func timeAt(seconds float64) time.Time { return time.UnixMicro(int64(seconds*1e6 + 0.5)) }

// open tries a file as opening it would, and keeps nothing. With Optional, a missing file gives nil.
// With Holding, the answer says whether to hold the writes back, so that one approval covers them.
func (c fileCall) open() (any, error) {
	info, err := c.files.Try(c.Path, c.Write)
	inScratch := c.files.InScratch(c.Path)
	hold := c.Holding && c.asks && !inScratch
	switch missing := c.Optional && errors.Is(err, fs.ErrNotExist); {
	case missing && !hold:
		return nil, nil
	case missing:
		// The write that would report a missing folder comes much later.
		if folder, _ := path.Split(c.Path); c.files.Access(folder+".", 0) == nil {
			return map[string]bool{"missing": true, "hold": true}, nil
		}
	}
	return struct {
		Inode   uint64 `json:"ino,string"`
		Scratch bool   `json:"scratch"`
		Size    int64  `json:"size"`
		Hold    bool   `json:"hold,omitempty"`
	}{info.Inode, inScratch, info.Size, hold}, err
}

func (c fileCall) list() (any, error) {
	if c.Recursive {
		return listing(c.files.ReadTree(c.ctx, c.Path))
	}
	return listing(c.files.ReadDir(c.Path))
}

func (c fileCall) glob() (any, error) {
	patterns, err := fsshim.ParsePatterns(c.Patterns...)
	if err != nil {
		return nil, err
	}
	exclude, err := fsshim.ParsePatterns(c.Exclude...)
	if err != nil {
		return nil, err
	}
	return listing(c.files.Glob(c.ctx, c.Path, patterns, exclude))
}

func listing(entries []fsshim.Entry, err error) (any, error) {
	paths, types := make([]string, len(entries)), make([]uint32, len(entries))
	for i, entry := range entries {
		paths[i], types[i] = entry.Path, unixMode(entry.Type)
	}
	return map[string]any{"paths": paths, "types": types}, err
}

func nodeStats(info fsshim.Info, err error) (any, error) {
	inParts := func(t time.Time) [2]int64 { return [2]int64{t.Unix(), int64(t.Nanosecond())} }
	return map[string]any{
		"dev": strconv.FormatUint(info.Device, 10), "ino": strconv.FormatUint(info.Inode, 10), "rdev": 0,
		"mode": unixMode(info.Mode), "nlink": info.Links, "uid": info.UID, "gid": info.GID,
		"size": info.Size, "blksize": 4096, "blocks": info.Blocks,
		"atime": inParts(info.Accessed), "mtime": inParts(info.Modified), "ctime": inParts(info.Changed), "birthtime": inParts(info.Born),
	}, err
}

// unixMode is a mode in the bits of stat(2).
func unixMode(mode fs.FileMode) uint32 {
	kind := uint32(0o100000)
	switch mode.Type() {
	case fs.ModeDir:
		kind = 0o040000
	case fs.ModeSymlink:
		kind = 0o120000
	case fs.ModeNamedPipe:
		kind = 0o010000
	case fs.ModeSocket:
		kind = 0o140000
	case fs.ModeDevice:
		kind = 0o060000
	case fs.ModeDevice | fs.ModeCharDevice:
		kind = 0o020000
	}
	return kind | uint32(mode.Perm())
}
