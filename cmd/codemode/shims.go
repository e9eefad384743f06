package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/codemode/codemode/bridge/filetools"
	"github.com/codemode/codemode/bridge/webfetch"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// shimFlags open the outside world to programs.
type shimFlags struct {
	mounts, hosts, headers, packages []string
	quota                            int64
}

func (f *shimFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.mounts, "mount", nil, "show programs a folder, as `HOST[:GUEST][:rw]`; the first is the working folder (repeatable)")
	f.quota = fsshim.DefaultQuota
	flags.Var(size(&f.quota), "quota", "let a run add this `SIZE` of files to the mounts, and to its scratch folder")
	flags.StringArrayVar(&f.hosts, "allow-host", nil, "let programs fetch from `HOST[:PORT]`, such as example.com or *.example.com (repeatable)")
	flags.StringArrayVar(&f.headers, "host-header", nil, "attach a header that programs never see, as `'HOST=NAME: VALUE'`; ${VAR} reads the environment (repeatable)")
	flags.StringArrayVar(&f.packages, "package", nil, "let programs import the npm package `NAME` from node_modules (repeatable)")
}

// apply sets what the flags allow. Tools that it adds to options.Tools join the catalog.
// With readOnly, nothing that it allows may write.
func (f *shimFlags) apply(options *runtime.Options, readOnly bool) error {
	options.FileQuota = f.quota
	for _, spec := range f.mounts {
		mount, err := fsshim.ParseMount(spec)
		if err != nil {
			return err
		}
		mount.Writable = mount.Writable && !readOnly
		options.Mounts = append(options.Mounts, mount)
	}
	hosts, err := runtime.ParseHosts(f.hosts, f.headers, os.Getenv)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		host.ReadOnly = readOnly
		options.Hosts = append(options.Hosts, host)
	}
	for _, name := range f.packages {
		options.Packages = append(options.Packages, runtime.Package{Name: name})
	}

	if len(options.Mounts) > 0 {
		tools, err := filetools.Tools()
		if err != nil {
			return err
		}
		options.Tools = append(options.Tools, tools...)
	}
	if len(options.Hosts) > 0 {
		tool, err := webfetch.Tool(options.Hosts)
		if err != nil {
			return err
		}
		options.Tools = append(options.Tools, tool)
	}
	return nil
}
