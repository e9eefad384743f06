package worker

import (
	"fmt"
	"io"

	"github.com/codemode/codemode/runtime/internal/vm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// ServeInProcess serves a host in the same process, until either stream fails.
// Give it a goroutine of its own, which it ends.
func ServeInProcess(in io.Reader, out io.Writer) {
	if wire.Greet(out, 0) == nil {
		serve(in, out, nil)
	}
}

// serve runs one program after another. own is nil in the host's process.
func serve(in io.Reader, out io.Writer, own *process) {
	var toWorker, toHost *wire.Mailbox
	if own != nil && own.mailboxes != nil {
		toWorker, toHost = &own.mailboxes.ToWorker, &own.mailboxes.ToHost
	}
	link := &link{in: wire.NewReader(in, toWorker), out: wire.NewWriter(out, toHost), woken: make(chan struct{}, 1)}
	if own != nil {
		link.heap = own.heap
	}
	defer close(link.woken)
	go link.watch(own)
	for {
		// Making the VM first takes it off the path of a run.
		machine := vm.New(link)
		link.machine.Store(machine)
		start := link.awaitStart()
		outcome, value := run(machine, start, own)
		outcome.Retire = outcome.Retire || own != nil && own.hasGrown()
		link.Send(wire.Frame{Kind: wire.Done, Args: wire.Marshal(outcome), Data: value})
		link.flush()
		link.machine.Store(nil)
		if own != nil {
			own.tidy()
		}
	}
}

func run(machine *vm.Machine, start wire.Frame, own *process) (outcome wire.Outcome, value []byte) {
	internal := func(cause any) wire.Outcome {
		return wire.Outcome{Retire: true, Fault: &wire.Fault{Kind: "exception", Message: fmt.Sprint("internal error: ", cause)}}
	}
	defer func() {
		if cause := recover(); cause != nil {
			outcome, value = internal(cause), nil
		}
	}()
	var setup wire.Setup
	err := wire.Unmarshal(start.Args, &setup)
	if err == nil && own != nil {
		err = own.prepare(setup)
	}
	if err != nil {
		return internal(err), nil
	}
	return machine.Run(setup, wire.String(start.Data))
}
