package fsshim_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/codemode/codemode/fsshim"
)

func ExampleParseMount() {
	mount, err := fsshim.ParseMount("reports:/data:rw")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mount.Host, mount.Guest, mount.Writable)
	// Output: reports /data true
}

func ExampleOpen() {
	mounts, err := fsshim.Open([]fsshim.Mount{{FS: fstest.MapFS{"a.md": {Data: []byte("# Notes")}}, Guest: "/data"}})
	if err != nil {
		log.Fatal(err)
	}
	defer mounts.Close()
	files := mounts.NewView(0)
	defer files.Close()

	text, err := files.ReadFile("a.md")
	fmt.Println(string(text), err)
	_, err = files.ReadFile("b.md")
	fmt.Println(err)
	// Output:
	// # Notes <nil>
	// ENOENT: no such file or directory, open 'b.md'
}
