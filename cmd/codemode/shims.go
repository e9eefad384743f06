package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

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
	for _, pattern := range f.hosts {
		options.Hosts = append(options.Hosts, runtime.Host{Pattern: pattern, Header: http.Header{}, ReadOnly: readOnly})
	}
	for _, spec := range f.headers {
		if err := attachHeader(options.Hosts, spec); err != nil {
			return err
		}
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

// attachHeader reads a --host-header. Its errors leave out the value, which is a secret.
func attachHeader(hosts []runtime.Host, spec string) (err error) {
	pattern, header, _ := strings.Cut(spec, "=")
	name, value, ok := strings.Cut(header, ":")
	if !ok || strings.ContainsAny(pattern, " \t") {
		return errors.New("--host-header: want 'HOST=NAME: VALUE'")
	}
	at := slices.IndexFunc(hosts, func(host runtime.Host) bool { return strings.EqualFold(host.Pattern, pattern) })
	if at < 0 {
		return fmt.Errorf("--host-header: give --allow-host %s too, spelled the same", pattern)
	}
	// Only ${VAR} is expanded, so that a $ in a secret stays.
	value = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(value, func(reference string) string {
		content := os.ExpandEnv(reference)
		if content == "" {
			err = fmt.Errorf("--host-header: %s is not set", reference)
		}
		return content
	})
	hosts[at].Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	return err
}
