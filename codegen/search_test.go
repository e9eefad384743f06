package codegen_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/codegen"
)

func TestSearch(t *testing.T) {
	tools := []codegen.Tool{
		{Server: "github", Name: "list_issues", Description: "List the issues of a repository."},
		{Server: "github", Name: "createPullRequest", Description: "Propose a change."},
		{Server: "tracker", Name: "list_issues", Description: "List issues."},
		{Server: "tracker", Name: "list", Description: "Show everything on one very long page, with no filter at all."},
		{Server: "page", Name: "scroll_up"},
		{Server: "page", Name: "scroll_down"},
		{Server: "misc", Name: "resize", Description: "Scale an image."},
		{Server: "misc", Name: "lookup", InputSchema: []byte(`{"properties":{"postalCode":{"description":"Of the café"},
			"unit":{"anyOf":[{"enum":["celsius"]}]},"rows":{"items":{"properties":{"sku":{}}}}}}`)},
		{Server: "misc", Name: "tianqi", Description: "查询城市的天气预报"},
		{Server: "misc", Name: "mail", Description: "メールを送信します"},
		{Server: "misc", Name: "calculator", Description: "Adds numbers of any quality, exactly."},
		{Server: "misc", Name: "waterquality"},
		{Server: "misc", Name: "tide", Description: "The height of the water."},
	}
	index := codegen.NewIndex(tools)
	for query, want := range map[string]string{
		"creating pull requests":    "github.createPullRequest",
		"GitHub issues":             "github.list_issues",
		"repo":                      "github.list_issues",
		"list":                      "tracker.list",
		"tools.tracker.list_issues": "tracker.list_issues",
		"please scroll down":        "page.scroll_down",
		"picture":                   "misc.resize",
		"postal code":               "misc.lookup",
		"cafe":                      "misc.lookup",
		"celsius":                   "misc.lookup",
		"ＳＫＵ":                       "misc.lookup",
		"北京明天天气":                    "misc.tianqi",
		"メール送信":                     "misc.mail",
		"caculator":                 "misc.calculator",
		"quality of water":          "misc.waterquality",
		"zzyzx":                     "",
		"":                          "",
	} {
		got := ""
		if found := index.Search(query, 1); len(found) > 0 {
			got = tools[found[0]].Server + "." + tools[found[0]].Name
		}
		if got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	if found := codegen.NewIndex(nil).Search("list", 5); len(found) > 0 {
		t.Errorf("an empty index found %v", found)
	}
}

func TestSmallerLimitGivesTheStartOfTheRanking(t *testing.T) {
	index := codegen.NewIndex(largeCatalog(300))
	all := index.Search("list the records", 1<<30)
	if len(all) < 100 {
		t.Fatalf("found only %d", len(all))
	}
	for _, limit := range []int{-1, 0, 1, 7, 50} {
		if got := index.Search("list the records", limit); !slices.Equal(got, all[:max(limit, 0)]) {
			t.Errorf("limit %d: got %v", limit, got)
		}
	}
}

// largeCatalog makes tools of about the size of real ones, 1.4 KB each, from 20,000 words with Zipf's frequencies.
func largeCatalog(count int) []codegen.Tool {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("the of to list records get create file name search user page")
	for len(vocabulary) < 20_000 {
		var word []byte
		for range 2 + random.IntN(3) {
			word = append(word, "bcdfghklmnprstvw"[random.IntN(16)], "aeiou"[random.IntN(5)])
		}
		vocabulary = append(vocabulary, string(word))
	}
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(vocabulary)-1))
	words := func(count int, separator string) string {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = vocabulary[zipf.Uint64()]
		}
		return strings.Join(picked, separator)
	}
	tools := make([]codegen.Tool, count)
	for i := range tools {
		properties := make([]string, 7)
		for j := range properties {
			properties[j] = fmt.Sprintf(`%q:{"type":"string","description":%q}`, words(2, "_"), words(14, " "))
		}
		tools[i] = codegen.Tool{
			Server: fmt.Sprint("server", i/40), Name: fmt.Sprint(words(3, "_"), "_", i), Description: words(60, " "),
			InputSchema: []byte(`{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`),
		}
	}
	return tools
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkTenThousandTools(b *testing.B) {
	tools := largeCatalog(10_000)
	const wanted = 7777
	b.Run("ready", func(b *testing.B) {
		var index *codegen.Index
		var names *codegen.Names
		b.ReportAllocs()
		for b.Loop() {
			index, names = codegen.NewIndex(tools), codegen.NewNames(tools)
		}
		b.ReportMetric(liveHeap()/1e6, "MB-with-tools")
		if i, _ := names.Bare(tools[wanted].Name); i != wanted || index.Search(tools[wanted].Name, 1)[0] != wanted {
			b.Fatal("the tool was not found")
		}
	})
	b.Run("search", func(b *testing.B) {
		index := codegen.NewIndex(tools)
		query := "get the list of " + strings.Join(strings.Fields(tools[wanted].Description)[:12], " ")
		b.ReportAllocs()
		for b.Loop() {
			if found := index.Search(query, 5); !slices.Contains(found, wanted) {
				b.Fatalf("found %v", found)
			}
		}
	})
	b.Run("declarations", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if !strings.Contains(codegen.Declarations(tools), tools[wanted].Description) {
				b.Fatal("a description is lost")
			}
		}
	})
}
