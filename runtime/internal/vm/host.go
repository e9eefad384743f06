package vm

import (
	"fmt"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// machineOf returns the machine that owns a realm.
func machineOf(r *realm.Realm) *Machine { return r.Host.(*Machine) }

// Random implements realm.Host.
func (m *Machine) Random(p []byte) { _, _ = m.random.Read(p) }

// Ask implements realm.Host.
func (m *Machine) Ask(request realm.Request) realm.Answer {
	id := m.request(wire.Ask, request)
	for {
		frame := m.receive(false)
		if frame.ID == id {
			return answerIn(frame)
		}
		m.inbox = append(m.inbox, frame)
	}
}

// Start implements realm.Host.
func (m *Machine) Start(request realm.Request, done func(realm.Answer)) (cancel func()) {
	id := m.request(wire.Request, request)
	m.pending[id] = done
	return func() {
		if m.pending[id] != nil {
			delete(m.pending, id)
			m.link.Send(wire.Frame{Kind: wire.Cancel, ID: id})
		}
	}
}

func (m *Machine) request(kind wire.Kind, request realm.Request) uint32 {
	m.tellClock()
	m.lastID++
	m.send(wire.Frame{Kind: kind, ID: m.lastID, Op: request.Op, Args: request.Args, Data: request.Data})
	return m.lastID
}

// send throws into the program if the frame is too large.
func (m *Machine) send(frame wire.Frame) {
	if !frame.Fits() {
		message := fmt.Sprintf("more than %d MiB cannot leave the program at once", wire.MaxData>>20)
		panic(m.realm.Error(&realm.Failure{Kind: "limit", Message: message}))
	}
	m.link.Send(frame)
}

// abandoned unwinds a program that the host has paused. goja lets no program catch a foreign panic.
type abandoned struct{}

func (m *Machine) receive(settled bool) wire.Frame {
	frame := m.link.Receive(settled)
	if frame.Kind == wire.Abandon {
		panic(abandoned{})
	}
	return frame
}

func (m *Machine) next(settled bool) wire.Frame {
	if len(m.inbox) == 0 {
		return m.receive(settled)
	}
	frame := m.inbox[0]
	m.inbox[0], m.inbox = wire.Frame{}, m.inbox[1:]
	return frame
}

func answerIn(frame wire.Frame) realm.Answer {
	if frame.Kind != wire.Failure {
		return realm.Answer{Value: frame.Args, Data: frame.Data}
	}
	failure := new(realm.Failure)
	realm.Must(wire.Unmarshal(frame.Args, failure))
	return realm.Answer{Failure: failure}
}

// ask makes one of the VM's own requests. It throws the host's failure into the program.
func (m *Machine) ask(op string, args any, data []byte) []byte {
	answer := m.Ask(realm.Request{Op: op, Args: wire.Marshal(args), Data: data})
	if answer.Failure != nil {
		panic(m.realm.Error(answer.Failure))
	}
	return answer.Value
}
