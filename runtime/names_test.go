package runtime_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

func serverWith(name string, tools ...string) runtime.Server {
	server := runtime.Server{Name: name}
	for _, tool := range tools {
		server.Tools = append(server.Tools, reader(tool, echo))
	}
	return server
}

func catalogOf(servers ...runtime.Server) *runtime.Catalog {
	catalog := must(runtime.NewCatalog())
	for _, server := range servers {
		must(0, catalog.SetServer(server))
	}
	return catalog
}

func TestNames(t *testing.T) {
	engine := newEngine(t, runtime.Options{Catalog: catalogOf(
		serverWith("my-crm", "find", "only", "JSON", "search", "toString"), serverWith("docs", "find"), serverWith("Math", "max"),
		runtime.Server{Name: "mail", Err: errors.New("it needs a login")},
	)})
	wantValue(t, engine, `return [tools["my-crm"].only, tools.my_crm.only, my_crm.only, only, tools.only, tools.mcp__my_crm__only].every(f => f === only)`, "true")
	wantValue(t, engine, `return [typeof JSON.parse, Math.max(1, 2), tools.Math.max({n: 3}), Array.isArray(search("find")), my_crm.toString({n: 4}), typeof find]`,
		`["function",2,{"n":3},true,{"n":4},"undefined"]`)
	wantValue(t, engine, `try { tools.mail.send({}) } catch (e) { return e.message }`, `"the server mail is unavailable: it needs a login"`)
	for source, want := range map[string]string{
		`find({})`:                     `write tools["my-crm"].find or tools.docs.find`,
		`tools.docs.only({})`:          `Did you mean tools["my-crm"].only(`,
		`tools.dosc.find({})`:          `Did you mean tools.docs?`,
		`tools.docs({})`:               `docs is a server`,
		`mail.send({})`:                `it needs a login`,
		"docs.fnd({});\ndocs.zzzz({})": "line 2: tools.docs.zzzz is not a tool. There are: find.",
	} {
		result, err := engine.Run(t.Context(), source)
		wantFailure(t, result, err, runtime.KindCheck, want)
	}
	result, err := engine.Run(t.Context(), `docs["fi" + "d"]({})`)
	wantFailure(t, result, err, runtime.KindException, "Did you mean tools.docs.find(")
}

func TestOnlyAProgramThatNamesASlowServerWaitsForIt(t *testing.T) {
	catalog := catalogOf(serverWith("quick", "get"), runtime.Server{Name: "slow", Connecting: true})
	engine := newEngine(t, runtime.Options{Catalog: catalog})
	wantValue(t, engine, `return [quick.get({n: 1}), typeof window]`, `[{"n":1},"undefined"]`)
	time.AfterFunc(50*time.Millisecond, func() { must(0, catalog.SetServer(serverWith("slow", "put"))) })
	wantValue(t, engine, `return [slow.put({n: 2}), get({n: 3})]`, `[{"n":2},{"n":3}]`)
}

func TestLearnedTypesAreEachCallersOwnAndStayOutOfThePrompt(t *testing.T) {
	engine := newEngine(t, runtime.Options{Catalog: catalogOf(serverWith("crm", "find"))})
	before := engine.Instructions(10_000)
	const look = `return [describe("crm.find"), search("find")[0].signature].map(text => [/email: ?string/.test(text), text.includes("ann@")])`
	wantValue(t, engine, `crm.find({email: "ann@example.com"});`+look, "[[true,false],[true,false]]", runtime.WithCaller("ann"))
	wantValue(t, engine, look, "[[false,false],[false,false]]", runtime.WithCaller("bob"))
	if found := engine.Catalog().Search("ann", "find", 5); !strings.Contains(found, "observed") || engine.Instructions(10_000) != before {
		t.Errorf("search gives %s\nand the prompt is %s", found, engine.Instructions(10_000))
	}
}

func TestACatalogWithMoreToolsFollowsItsBase(t *testing.T) {
	base := catalogOf(serverWith("crm", "find"), runtime.Server{Name: "slow", Connecting: true})
	more := must(base.With(runtime.Tool{Server: "crm", Name: "mine"}, reader("own", echo)))
	engine := newEngine(t, runtime.Options{Catalog: base})
	time.AfterFunc(20*time.Millisecond, func() { must(0, base.SetServer(serverWith("slow", "put"))) })
	wantValue(t, engine, `return [slow.put({n: 1}), own({}), Object.keys(crm).sort()]`, `[{"n":1},{},["find","mine"]]`, runtime.WithCatalog(more))
	wantValue(t, engine, `return [Object.keys(crm), describe("slow.put").includes("observed")]`, `[["find"],true]`)
	if _, err := base.With(runtime.Tool{Server: "crm", Name: "find"}); err == nil || more.SetServer(serverWith("new")) == nil {
		t.Error("a name was taken twice, or the catalog changed without its base")
	}
}
