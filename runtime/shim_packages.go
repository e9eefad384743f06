package runtime

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
)

// Package is an installed npm package that programs may import, with the modules
// in it such as "date-fns/locale". It runs in the program's VM, with no more authority.
type Package struct {
	Name string
	// Dir is where the search for node_modules starts. Default: the working folder.
	Dir string
}

// maxBundleBytes bounds the bundles that an engine keeps, as programs choose which modules of a package to import.
const maxBundleBytes = 128 << 20

// bundles holds the allowed packages, each bundled with all that it imports.
type bundles struct {
	packages []Package

	mu   sync.Mutex
	code map[string][]byte // by import path
	size int
}

// newBundles bundles each package now, so that the operator learns of a missing one.
func newBundles(packages []Package) (*bundles, error) {
	b := &bundles{code: map[string][]byte{}}
	for _, p := range packages {
		var err error
		if p.Dir, err = filepath.Abs(p.Dir); err != nil {
			return nil, err
		}
		if !isImportPath(p.Name) {
			return nil, fmt.Errorf("package %q: want the name of an installed package, such as lodash", p.Name)
		}
		if b.code[p.Name], err = bundle(p.Name, p.Dir); err != nil {
			return nil, fmt.Errorf("package %s: %w; is it in a node_modules folder in or above %s?", p.Name, err, p.Dir)
		}
		b.packages = append(b.packages, p)
	}
	return b, nil
}

// isImportPath refuses all that could leave a package's folder, or enter the packages nested in it.
func isImportPath(path string) bool {
	return fs.ValidPath(path) && !strings.Contains("/"+path, "/.") && !strings.ContainsAny(path, `\:?#%*`) &&
		!strings.Contains(strings.ToLower(path), "node_modules")
}

func bundle(path, dir string) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: "module.exports = require(" + strconv.Quote(path) + ")", ResolveDir: dir},
		AbsWorkingDir: dir,
		Bundle:        true,
		Format:        api.FormatCommonJS,
		Platform:      api.PlatformNode, // leaves Node's own modules to the VM's require
		TsconfigRaw:   "{}",
		Define:        map[string]string{"process.env.NODE_ENV": `"production"`},
		Supported:     map[string]bool{"async-generator": false, "using": false, "decorators": false, "dynamic-import": false, "hashbang": false},
		// Names are kept, as programs see those of classes and errors.
		MinifyWhitespace: true,
		LegalComments:    api.LegalCommentsNone,
		LogLevel:         api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%s", result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

func (b *bundles) names() []string {
	names := make([]string, len(b.packages))
	for i, p := range b.packages {
		names[i] = p.Name
	}
	return names
}

// find returns the code of an import path, or nil if no allowed package has it.
func (b *bundles) find(path string) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.packages {
		if b.code[path] == nil && shim.InPackage(path, p.Name) && isImportPath(path) {
			// esbuild's words are dropped, as they may hold paths of the host.
			code, _ := bundle(path, p.Dir)
			if code == nil || b.size+len(code) > maxBundleBytes {
				return code
			}
			b.code[path], b.size = code, b.size+len(code)
		}
	}
	return b.code[path]
}

func (r *run) loadPackage(_ context.Context, path string, _ []byte) realm.Answer {
	if code := r.packages.find(path); code != nil {
		return realm.Answer{Data: code}
	}
	allowed := cmp.Or(strings.Join(r.packages.names(), ", "), "none")
	answer := refusal(KindDenied, "Cannot find module '%s' in the allowed packages (--package): %s", path, allowed)
	answer.Failure.Code = "MODULE_NOT_FOUND"
	return answer
}
