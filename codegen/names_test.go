package codegen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/codegen"
)

func TestNames(t *testing.T) {
	var tools []codegen.Tool
	for _, full := range strings.Fields("s:a.b s:a-b s:a_b s:get-stock s:2fa s:x.y s:x-y s:list t:list t:get_stock t:send-mail :alone") {
		server, name, _ := strings.Cut(full, ":")
		tools = append(tools, codegen.Tool{Server: server, Name: name})
	}
	names := codegen.NewNames(tools)
	found := func(index int, ok bool) string {
		if !ok {
			return ""
		}
		return tools[index].Server + ":" + tools[index].Name
	}
	for _, c := range []struct{ server, name, want string }{
		{"s", "a-b", "s:a-b"}, {"s", "a_b", "s:a_b"}, {"s", "get_stock", "s:get-stock"}, {"s", "_2fa", "s:2fa"},
		{"s", "x_y", ""}, {"t", "a_b", ""}, {"", "alone", ":alone"}, {"", "list", ""},
	} {
		if got := found(names.Tool(c.server, c.name)); got != c.want {
			t.Errorf("Tool(%q, %q) = %q, want %q", c.server, c.name, got, c.want)
		}
	}
	for name, want := range map[string]string{
		"a_b": "s:a_b", "send_mail": "t:send-mail", "alone": ":alone", "list": "", "get_stock": "", "x_y": "", "none": "",
	} {
		if got := found(names.Bare(name)); got != want {
			t.Errorf("Bare(%q) = %q, want %q", name, got, want)
		}
	}
	if got, want := names.Members("t"), []string{"list", "get_stock", "send-mail"}; !slices.Equal(got, want) {
		t.Errorf("Members = %q, want %q", got, want)
	}
}

func TestIdentifier(t *testing.T) {
	for name, want := range map[string]string{"a-b.c d": "a_b_c_d", "2fa": "_2fa", "": "_", "$ok": "$ok", "天气-预报": "天气_预报"} {
		if got := codegen.Identifier(name); got != want {
			t.Errorf("Identifier(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := strings.Fields("get_customer get_order list_orders create_note employee_id name id quarter")
	for name, want := range map[string]string{
		"get_custmer": "get_customer", "getCustomer": "get_customer", "employeeId": "employee_id", "qaurter": "quarter", "anme": "name",
		"orders_list": "list_orders", "list_all_orders": "list_orders", "get_customer_by_id": "get_customer",
		"employee": "employee_id", "ID": "id", "delete_note": "", "get_user": "", "x": "", "": "", "weather": "",
	} {
		got, ok := codegen.Nearest(name, candidates)
		if got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v, want %q", name, got, ok, want)
		}
	}
}
