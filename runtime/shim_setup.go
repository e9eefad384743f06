package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime/internal/fetch"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
)

// shims is what the operator has allowed an engine's programs besides tools.
type shims struct {
	mounts    *fsshim.Mounts
	fileQuota int64
	network   *fetch.Guard
	packages  *bundles
	// shimsWrite says that a program can change something without calling a tool.
	shimsWrite bool
}

func openShims(o Options) (s shims, err error) {
	if s.fileQuota = o.FileQuota; s.fileQuota < 0 {
		return s, errors.New("a limit cannot be negative")
	}
	if s.network, err = newGuard(o.Hosts); err != nil {
		return s, err
	}
	if s.packages, err = newBundles(o.Packages); err != nil {
		return s, err
	}
	s.shimsWrite = slices.ContainsFunc(o.Mounts, func(mount fsshim.Mount) bool { return mount.Writable }) ||
		slices.ContainsFunc(o.Hosts, func(host Host) bool { return !host.ReadOnly })
	s.mounts, err = fsshim.Open(o.Mounts)
	return s, err
}

func (s *shims) closeShims() error {
	s.network.CloseIdleConnections()
	return s.mounts.Close()
}

// withShimEffects adds the effects of files, fetch and packages to a table.
func withShimEffects(table map[string]effect) map[string]effect {
	maps.Copy(table, fileEffects())
	table["fetch"] = fetchEffect()
	table[shim.OpPackage] = effect{run: withArgs((*run).loadPackage)}
	table[shim.OpPackages] = effect{run: func(_ context.Context, r *run, _ realm.Request) realm.Answer {
		return answerWith(r.packages.names())
	}}
	return table
}

// shimRules tells a model what the operator has allowed.
func (s *shims) shimRules() string {
	files, network := "There are no files", "no network"
	if mounts := s.mounts.String(); mounts != "" {
		files = "fs reaches " + mounts + ", with relative paths from " + s.mounts.WorkingDir() + ","
		network = "there is no network"
	}
	if hosts := s.network.String(); hosts != "" {
		network = "fetch reaches " + hosts
	}
	rules := "- " + files + " and " + network + ".\n"
	if names := s.packages.names(); len(names) > 0 {
		rules += "- You can import " + strings.Join(names, ", ") + ".\n"
	}
	return rules
}
