package lambda

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// methodSite keeps what one call of a method found out the last time.
type methodSite struct {
	name    string
	classes []string

	// attempt is the one in which object was looked at. The program's own code may have run since.
	attempt        int
	object, method *goja.Object
	function       realm.Native
	boxed          []goja.Value
}

// of returns an object's method, and gives up unless that is a standard one.
func (s *methodSite) of(f *frame, object *goja.Object) realm.Native {
	if object == nil {
		giveUp()
	}
	if object == s.object && s.attempt == f.attempts {
		return s.function
	}
	method, _ := object.Get(s.name).(*goja.Object)
	if method == nil || method != s.method {
		if method == nil || !slices.ContainsFunc(s.classes, func(class string) bool { return method.SameAs(f.realm.Prototype(class).Get(s.name)) }) {
			giveUp()
		}
		s.method, s.function = method, callable(method)
	}
	s.object, s.attempt = object, f.attempts
	return s.function
}

// box returns values in room that holds until the next call.
func (s *methodSite) box(f *frame, values []value) []goja.Value {
	s.boxed = s.boxed[:0]
	for _, v := range values {
		s.boxed = append(s.boxed, f.Box(v))
	}
	return s.boxed
}

// pureSite is a call of a method that has no effects.
type pureSite struct {
	methodSite
	ofText text.Method
	search text.Search
	ofList listMethod
	// These two are goja's methods of primitives.
	ofStrings, ofNumbers realm.Native

	regexpSite
}

// quickly returns an absent value to leave the call to goja's method.
func (s *pureSite) quickly(f *frame, this value, arguments []value) value {
	subject, isText := this.UTF8()
	if isText && s.ofText != nil {
		if result := s.ofText(f.Codec, subject, arguments); !result.IsAbsent() {
			return result
		}
	}
	var regexp *goja.Object
	switch {
	case s.search == nil || len(arguments) != 1:
	case s.classes == nil:
		regexp = arguments[0].Object()
	default:
		regexp = this.Object()
		subject, isText = arguments[0].UTF8()
	}
	switch {
	case regexp != nil && isText:
		return s.searchWith(f, regexp, subject)
	case s.search != nil && s.classes != nil:
	case isText && strings.HasPrefix(s.name, "replace") && len(arguments) == 2 && arguments[0].Object() != nil:
		return s.replaceWithText(f, this, arguments)
	case s.ofList != nil && (this.List() != nil || f.isArray(this.Object())):
		if this.Object() != nil {
			s.of(f, this.Object())
		}
		return s.ofList(f, this, arguments)
	case (s.name == "get" || s.name == "has") && len(arguments) > 0:
		s.of(f, this.Object())
		if c := f.cell(this.Object(), arguments[0]); c != nil && s.name == "get" {
			return c.value
		} else if c != nil {
			return jsonvm.Boolean(true)
		}
		return f.of(s.function(goja.FunctionCall{This: this.Object(), Arguments: s.box(f, arguments)}))
	case s.name == "toFixed":
		return f.toFixed(this, arguments)
	}
	return value{}
}

// inGoja calls the built-in. It may convert its arguments, so it gets primitives and regular expressions only.
func (s *pureSite) inGoja(f *frame, this value, arguments []value) value {
	for _, argument := range arguments {
		if isObject(argument) {
			s.atRest(f, argument.Object())
		}
	}
	ofPrototype := func(known *realm.Native, class string) realm.Native {
		if *known == nil {
			*known = callable(f.realm.Prototype(class).Get(s.name))
		}
		return *known
	}
	var function realm.Native
	switch _, isNumber := this.Number(); {
	case s.name == "matchAll" || s.name == "join" || (s.name == "test" || s.name == "exec") && s.searcherOf(f, this.Object()).IsGlobal():
		giveUp()
	case isNumber:
		function = ofPrototype(&s.ofNumbers, "Number")
	case this.IsString():
		if subject, ok := this.Text(); ok {
			f.Walked(subject)
		}
		function = ofPrototype(&s.ofStrings, "String")
	default:
		object, _ := f.Box(this).(*goja.Object)
		function = s.of(f, object)
	}
	return f.of(function(goja.FunctionCall{This: f.Box(this), Arguments: s.box(f, arguments)}))
}
