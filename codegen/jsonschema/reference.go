package jsonschema

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A resource is a schema that "#" can mean: the document, or a subschema with an $id.
type resource struct {
	Value
	address url.URL
}

// located is a schema with the resource that its references start from.
type located struct {
	Value
	base *resource
}

// A target is a definition with the text that it is read from.
type target struct {
	*Definition
	located
}

func (p *parser) id(v Value) string {
	if !p.hasIDs || !v.IsObject() {
		return ""
	}
	// Up to draft 7 an id beside $ref counts no more than any other keyword does. The document's own is kept.
	if p.legacy && v.Index > 0 && v.Get("$ref").Exists() {
		return ""
	}
	id := v.Get("$id").Str
	if id == "" && p.legacy {
		id = v.Get("id").Str
	}
	return id
}

// enter returns the resource that holds inside v.
func (p *parser) enter(base *resource, v Value) *resource {
	id := p.id(v)
	if id == "" || id[0] == '#' {
		return base
	}
	address, err := base.address.Parse(id)
	if err != nil {
		return base
	}
	address.Fragment = ""
	return &resource{v, *address}
}

func (r *reader) reference(ref string) {
	found, name := r.resolve(ref, r.same.base)
	if !r.ok(found.Exists() && r.n.Ref == nil) {
		return
	}
	r.n.Ref = r.definition(found, name)
	if !r.ok(r.n.Ref != nil) {
		return
	}
	if !slices.Contains(r.current.Uses, r.n.Ref) {
		r.current.Uses = append(r.current.Uses, r.n.Ref)
	}
	if r.same.direct {
		r.current.direct = append(r.current.direct, r.n)
	}
}

// definition queues a schema for reading, once. It returns nil past the limits.
func (p *parser) definition(at located, name string) *Definition {
	if d := p.targets[at.Index]; d != nil {
		return d
	}
	if p.bytes -= len(at.Raw); p.bytes < 0 || len(p.queue) > maxDefinitions {
		return nil
	}
	d := &Definition{Name: name, Source: at.Raw}
	p.targets[at.Index] = d
	p.queue = append(p.queue, target{d, at})
	return d
}

// resolve finds a reference's target within the document, and a name for it.
func (p *parser) resolve(ref string, base *resource) (found located, name string) {
	address, fragment, _ := strings.Cut(ref, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if address != "" {
		absolute, err := base.address.Parse(address)
		if err != nil {
			return located{}, ""
		}
		base = p.identified()[absolute.String()].base
	}
	if ref == "" || base == nil {
		return located{}, ""
	}
	if fragment != "" && fragment[0] != '/' {
		return p.identified()[base.address.String()+"#"+fragment], fragment
	}
	steps := Steps(fragment)
	if len(steps) > 2*MaxDepth {
		return located{}, ""
	}
	found = located{base.Value, base}
	for _, name = range steps {
		found = p.member(found, name)
	}
	return found, name
}

// Steps splits a JSON Pointer into keys and indexes.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// member takes one step of a pointer. A container is scanned once, however many references pass through it.
func (p *parser) member(of located, key string) located {
	if of.Type != gjson.JSON {
		return located{}
	}
	members, ok := p.members[of.Index]
	if !ok {
		members = map[string]located{}
		isArray := of.IsArray()
		of.ForEach(func(key, value Value) bool {
			if isArray {
				key.Str = strconv.Itoa(len(members))
			}
			members[key.Str] = located{value, p.enter(of.base, value)}
			return true
		})
		if p.members == nil {
			p.members = map[int]map[string]located{}
		}
		p.members[of.Index] = members
	}
	return members[key]
}

// identified returns the subschemas that have an $id or an anchor, by absolute address.
func (p *parser) identified() map[string]located {
	if p.ids == nil {
		p.ids = map[string]located{}
		p.identify(located{p.document.Value, p.document}, 0)
	}
	return p.ids
}

func (p *parser) identify(at located, depth int) {
	if at.Index == at.base.Index {
		p.ids[at.base.address.String()] = at
		p.resources++
	}
	at.ForEach(func(key, value Value) bool {
		switch {
		case value.Type == gjson.JSON && depth < 2*MaxDepth:
			p.identify(located{value, p.enter(at.base, value)}, depth+1)
		case key.Str == "$anchor" || key.Str == "$dynamicAnchor":
			p.ids[at.base.address.String()+"#"+value.Str] = at
		case (key.Str == "$id" || key.Str == "id") && strings.HasPrefix(value.Str, "#"):
			p.ids[at.base.address.String()+value.Str] = at
		}
		return true
	})
}

func (p *parser) oneResource() bool {
	p.identified()
	return p.resources == 1
}

// cutLoops drops each reference that leads back to its own definition without passing into a member,
// as in A = A | string. Neither TypeScript nor a validator can follow one to its end.
func cutLoops(targets []target) {
	open := map[*Definition]bool{} // false once done
	var visit func(*Definition)
	visit = func(d *Definition) {
		if _, seen := open[d]; seen {
			return
		}
		open[d] = true
		for _, n := range d.direct {
			if open[n.Ref] {
				n.Ref, n.Partial = nil, true
			} else {
				visit(n.Ref)
			}
		}
		open[d] = false
	}
	for _, t := range targets {
		visit(t.Definition)
	}
}
