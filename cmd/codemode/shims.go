package main

import (
	"github.com/spf13/pflag"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// shimFlags open the outside world to programs.
type shimFlags struct {
	mounts []string
}

func (f *shimFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.mounts, "mount", nil, "show programs a folder, as `HOST[:GUEST][:rw]`; the first is the working folder (repeatable)")
}

// apply sets what the flags allow. Tools that it adds to options.Tools join the catalog.
// With readOnly, nothing that it allows may write.
func (f *shimFlags) apply(options *runtime.Options, readOnly bool) error {
	for _, spec := range f.mounts {
		mount, err := fsshim.ParseMount(spec)
		if err != nil {
			return err
		}
		mount.Writable = mount.Writable && !readOnly
		options.Mounts = append(options.Mounts, mount)
	}
	return nil
}
