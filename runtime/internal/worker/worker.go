// Package worker is the process that programs run in. Importing it makes a
// binary able to be one: started with wire.WorkerArg, it serves its host from
// an init function and never reaches main.
package worker

import (
	"fmt"
	"os"
	"slices"
	"time"
	_ "time/tzdata" // A worker cannot open the system's.

	"github.com/codemode/codemode/runtime/internal/sandbox"
	"github.com/codemode/codemode/runtime/internal/wire"
)

func init() {
	if len(os.Args) < 2 || os.Args[1] != wire.WorkerArg {
		return
	}
	// init is locked to the main thread, which would slow every hand-off.
	go serveProcess()
	select {}
}

func serveProcess() {
	status := 0
	defer func() { os.Exit(status) }()

	own := &process{heap: newHeap()}
	if slices.Contains(os.Args, wire.MailboxesArg) {
		const afterStandardStreams = 3 // which the sandbox then closes
		own.mailboxes = wire.MapMailboxes(afterStandardStreams)
	}
	baseline := sandbox.MappedBytes()
	err := sandbox.Enter()
	if err == nil {
		err = wire.Greet(os.Stdout, baseline)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
		return
	}
	serve(os.Stdin, os.Stdout, own)
}

// process is what a worker may do because it has a process to itself.
type process struct {
	*heap
	mailboxes *wire.Mailboxes // may be nil
	zone      string
}

func (p *process) prepare(setup wire.Setup) error {
	p.setLimit(setup.Memory)
	if setup.Zone == p.zone {
		return nil
	}
	zone, err := time.LoadLocation(setup.Zone)
	if err != nil {
		return err
	}
	p.zone, time.Local = setup.Zone, zone // goja knows no other zone.
	return nil
}
