package codegen

import (
	"cmp"
	"slices"
)

// maxGroupedFields bounds the objects that are searched for groups, since the work grows with the square of it.
const maxGroupedFields = 64

// A grouper finds fields that many objects have in common, such as the owner and repo of most GitHub tools.
// Each such group is declared once, and those objects become group&{the rest}.
type grouper struct {
	*typeTable
	holders map[field][]*tsType   // the objects that have a field and have not given it to a group
	groups  map[*tsType][]*tsType // of each object
	left    map[*tsType][]field   // the fields of each object that are in no group
	rebuilt map[*tsType]*tsType
}

// groupFields replaces each of roots with an equal type that is written with groups.
func (table *typeTable) groupFields(roots []*tsType) {
	g := grouper{
		typeTable: table, holders: map[field][]*tsType{}, groups: map[*tsType][]*tsType{},
		left: map[*tsType][]field{}, rebuilt: map[*tsType]*tsType{},
	}
	var seeds []field
	for _, t := range reachable(roots) {
		if t.kind != object || t.rest != nil || len(t.fields) > maxGroupedFields {
			continue
		}
		g.left[t] = slices.Clone(t.fields)
		for _, f := range t.fields {
			if g.holders[f] = append(g.holders[f], t); len(g.holders[f]) == 2 {
				seeds = append(seeds, f)
			}
		}
	}
	slices.SortStableFunc(seeds, func(a, b field) int { return cmp.Compare(len(g.holders[b]), len(g.holders[a])) })
	for _, seed := range seeds {
		// A field may go with one set of others in some objects, and with another set in the rest.
		for tries := 0; tries < 4 && g.group(seed); {
			tries++
		}
	}
	for i, t := range roots {
		roots[i] = g.rebuild(t)
	}
}

// reachable lists the types that roots are written with, short of the bodies of recursive ones.
func reachable(roots []*tsType) []*tsType {
	var found []*tsType
	seen := map[*tsType]bool{}
	var visit func(*tsType)
	visit = func(t *tsType) {
		if !seen[t] {
			seen[t] = true
			found = append(found, t)
			for part := range t.parts {
				visit(part)
			}
		}
	}
	for _, t := range roots {
		visit(t)
	}
	return found
}

// group makes the best group that it can find around seed, and reports whether there was one worth making.
func (g *grouper) group(seed field) bool {
	holders := g.holders[seed]
	fields, size := []field{seed}, seed.size()
	var best []field
	var bestHolders []*tsType
	bestSaving := 0
	for {
		next, ok := g.commonest(holders, fields)
		if !ok {
			break
		}
		holders = slices.DeleteFunc(slices.Clone(holders), func(t *tsType) bool { return !slices.Contains(g.left[t], next) })
		fields, size = append(fields, next), size+next.size()
		if saving := size*(len(holders)-1) - groupUseSize*len(holders) - groupSize; saving > bestSaving {
			best, bestHolders, bestSaving = fields, holders, saving
		}
	}
	if best == nil {
		return false
	}
	inGroup := func(f field) bool { return slices.Contains(best, f) }
	ordered := slices.DeleteFunc(slices.Clone(bestHolders[0].fields), func(f field) bool { return !inGroup(f) })
	group := g.intern(tsType{kind: object, fields: ordered})
	for _, t := range bestHolders {
		g.groups[t] = append(g.groups[t], group)
		g.left[t] = slices.DeleteFunc(g.left[t], inGroup)
	}
	for _, f := range best {
		g.holders[f] = slices.DeleteFunc(g.holders[f], func(t *tsType) bool { return !slices.Contains(g.left[t], f) })
	}
	return true
}

// commonest returns the field, other than those taken, that most of the objects have, if two do.
func (g *grouper) commonest(objects []*tsType, taken []field) (best field, ok bool) {
	counts := map[field]int{}
	most := 1
	for _, t := range objects {
		for _, f := range g.left[t] {
			if counts[f]++; counts[f] > most && !slices.Contains(taken, f) {
				best, most = f, counts[f]
			}
		}
	}
	return best, most > 1
}

// size is that of a field whose type, if long, has a name.
func (f field) size() int {
	size := wordCount(f.name) + 1
	if f.value.kind != plain {
		size += 1 + min(wordCount(f.name), maxNameWords)
	}
	return size
}

func (g *grouper) rebuild(t *tsType) *tsType {
	if t == nil || t.kind == plain || t.kind == recursive {
		return t
	}
	if done := g.rebuilt[t]; done != nil {
		return done
	}
	var parts []*tsType
	fields := t.fields
	for _, group := range g.groups[t] {
		part := g.withFields(group, group.fields)
		part.hint, part.isGroup = cmp.Or(part.hint, groupHint(group.fields)), true
		parts, fields = append(parts, part), g.left[t]
	}
	if len(parts) == 0 || len(fields) > 0 {
		parts = append(parts, g.withFields(t, fields))
	}
	done := g.intersection(parts...)
	done.keys, done.hint = t.keys, cmp.Or(t.hint, done.hint)
	g.rebuilt[t] = done
	return done
}

func (g *grouper) withFields(t *tsType, fields []field) *tsType {
	copied := tsType{kind: t.kind, text: t.text, rest: g.rebuild(t.rest)}
	for _, m := range t.members {
		copied.members = append(copied.members, g.rebuild(m))
	}
	for _, f := range fields {
		copied.fields = append(copied.fields, field{f.name, f.optional, g.rebuild(f.value)})
	}
	return g.intern(copied)
}

func groupHint(fields []field) string {
	if both := fields[0].name + " " + fields[1].name; len(fields) == 2 && wordCount(both) <= maxNameWords {
		return lastWords(both, maxNameWords)
	}
	return "common"
}
