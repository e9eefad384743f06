package demo

import (
	"testing"

	"github.com/codemode/codemode/runtime"
)

func TestTools(t *testing.T) {
	tools, err := Tools()
	if err != nil {
		t.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: tools})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()

	for _, test := range []struct{ name, program, want string }{
		{
			"every expense has its own id, in one quarter",
			`const all = demo.team().flatMap(m => demo.expenses({member: m.id}));
			const dates = all.map(e => e.date).sort();
			return [all.length, new Set(all.map(e => e.id)).size, dates[0], dates.at(-1)]`,
			`[2000,2000,"2026-01-01","2026-03-31"]`,
		},
		{
			"an approval shows, and happens once",
			`const list = () => demo.expenses({member: "sales-2"});
			const {id} = list().find(e => e.status === "pending");
			demo.approve({id});
			try { demo.approve({id}) } catch (error) { return [list().find(e => e.id === id).status, /already approved/.test(error.message)] }`,
			`["approved",true]`,
		},
		{
			"unknown ids are refused",
			`const refusal = call => { try { call() } catch (error) { return error.message.match(/no \w+ has the id/)[0] } };
			return [refusal(() => demo.expenses({member: "x"})), refusal(() => demo.approve({id: 2001}))]`,
			`["no member has the id","no expense has the id"]`,
		},
	} {
		result, err := engine.Run(t.Context(), test.program)
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		} else if result.Text != test.want {
			t.Errorf("%s: got %s, want %s", test.name, result.Text, test.want)
		}
	}
}
