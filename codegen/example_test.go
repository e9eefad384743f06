package codegen_test

import (
	"fmt"

	"github.com/codemode/codemode/codegen"
)

var shop = []codegen.Tool{
	{
		Server: "shop", Name: "list_orders", Description: "List orders, a page at a time.",
		InputSchema: []byte(`{"type": "object", "properties": {
			"cursor": {"type": "string", "description": "From the previous page"},
			"limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 50}}}`),
	},
	{
		Server: "shop", Name: "get_customer", Description: "Get one customer.",
		InputSchema: []byte(`{"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}`),
	},
}

func ExampleDeclarations() {
	fmt.Print(codegen.Declarations(shop))
	// Output:
	// type int=number;
	// declare const tools: {
	// shop: {
	// // List orders, a page at a time.
	// list_orders(args?:{
	// // From the previous page
	// cursor?:string,
	// limit?:int/*1..100, default 50*/}):Promise<any>
	// // Get one customer.
	// get_customer(args:{id:string}):Promise<any>
	// }
	// }
}

func ExampleIndex_Search() {
	for _, i := range codegen.NewIndex(shop).Search("find a client", 1) {
		fmt.Print(codegen.Brief(shop[i : i+1]))
	}
	// Output: tools.shop.get_customer({id}) // Get one customer.
}

func ExampleObserved() {
	var observed codegen.Observed
	observed.Add([]byte(`{"name": "Ada", "vip": true}`))
	observed.Add([]byte(`{"name": "Bo"}`))
	tool := shop[1]
	tool.OutputSchema = observed.Schema()
	fmt.Println(codegen.Signature(tool))
	// Output: tools.shop.get_customer(args: {id: string}): Promise</* observed */ {name: string; vip?: boolean}>
}
