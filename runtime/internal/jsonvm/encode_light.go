package jsonvm

// This file writes the values that goja has not seen, without boxing them, and those
// that the program has not even read straight from their text.

// light is member for a Value.
func (e *encoder) light(v Value, key string, index int64) bool {
	if text, ok := v.Text(); ok {
		e.out = appendText(e.out, text)
	} else if n, ok := v.Number(); ok {
		e.number(n)
	} else if r := v.Record(); r != nil && e.isDirect() && r.object == nil && r.large == nil && !(*dynamic)(r).Has("toJSON") {
		e.record(r, key)
	} else if l := v.List(); l != nil && e.isDirect() && l.array == nil {
		e.list(l, key)
	} else {
		return e.member(nil, key, index, orUndefined(e.Box(v)))
	}
	return true
}

func (e *encoder) record(r *Record, key string) {
	e.enter(r, key)
	e.out = append(e.out, '{')
	document, shape := r.document, r.shape
	r.each(func(key string, slot, at int) {
		before := len(e.out)
		e.key(key)
		var value Value
		if r.shape != shape || r.large != nil { // A toJSON has changed its keys.
			value = r.Load(key)
		} else if value = r.kept(slot); value.IsAbsent() {
			e.unread(document, at)
			return
		}
		if !e.light(value, key, -1) {
			e.out = e.out[:before]
		}
	})
	e.close('}')
	e.leave()
}

func (e *encoder) list(l *List, key string) {
	e.enter(l, key)
	e.out = append(e.out, '[')
	for i := range l.Len() {
		if e.separate(); !e.light(l.Stored(i), "", int64(i)) {
			e.out = append(e.out, "null"...)
		}
	}
	e.close(']')
	e.leave()
}

func (e *encoder) unread(d *document, at int) {
	n := &d.tape[at]
	opening := d.text[n.start-d.base]
	switch {
	case n.flags == 0 && opening == '"':
		e.out = appendText(e.out, d.slice(n.start+1, n.extent-1))
	case n.flags == container:
		e.enter(nil, "")
		e.out = append(e.out, opening)
		for member, end := at+1, at+n.span(); member < end; member += d.tape[member].span() {
			if opening == '{' {
				e.key(d.key(&d.tape[member]))
			} else {
				e.separate()
			}
			e.unread(d, member)
		}
		e.close(opening + ('}' - '{')) // As far apart as [ and ].
		e.leave()
	default:
		e.light(d.light(at), "", -1)
	}
}
