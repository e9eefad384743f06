// Package exact makes Math's functions give the float that is nearest to the
// true value. Go's are often a digit or more off, which shows: with them,
// Math.floor(Math.log10(1e15)) is 14 and 10 ** 33 is not 1e33.
package exact

import (
	"math"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// PatchMath replaces the functions of the Math object.
func PatchMath(r *realm.Realm, object *goja.Object) goja.Value {
	for name, function := range map[string]func(float64) float64{
		"exp":   Exp,
		"log2":  func(x float64) float64 { return logIn(ln2, x) },
		"log10": func(x float64) float64 { return logIn(ln10, x) },
		"sin":   circular(math.Sin, func(sin, _ wide) wide { return sin }),
		"cos":   circular(math.Cos, func(_, cos wide) wide { return cos }),
		"tan":   circular(math.Tan, wide.over),
		"asin":  func(x float64) float64 { return refineAngle(math.Asin(x), wide{x, 0}, otherSide(x)) },
		"acos":  func(x float64) float64 { return refineAngle(math.Acos(x), otherSide(x), wide{x, 0}) },
		"atan":  func(x float64) float64 { return atan2(x, 1) },
	} {
		r.Method(object, name, 1, func(call goja.FunctionCall) goja.Value { return r.ToValue(function(call.Argument(0).ToFloat())) })
	}
	for name, function := range map[string]func(a, b float64) float64{"pow": Pow, "atan2": atan2} {
		r.Method(object, name, 2, func(call goja.FunctionCall) goja.Value {
			return r.ToValue(function(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
		})
	}
	return object
}

// PowerGlobal is the global that a rewritten ** calls. No program can spell it.
const PowerGlobal = "%power"

var power = realm.NewScript("power", `(pow => (base, exponent) =>
	typeof base === "bigint" || typeof exponent === "bigint" ? base ** exponent : pow(base, exponent))`)

// LoadPower returns a function that does what ** does.
func LoadPower(r *realm.Realm) goja.Value {
	return power.Call(r, r.ToValue(func(call goja.FunctionCall) goja.Value {
		return r.ToValue(Pow(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
	}))
}

// isOrdinary is false for zero, NaN and the infinities, which Go gets right.
func isOrdinary(x float64) bool { return x != 0 && x-x == 0 }

// Exp returns e to the power of x.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 1000) {
		return math.Exp(x)
	}
	fraction, twos := exp(wide{x, 0})
	return math.Ldexp(fraction.hi, twos)
}

// Pow returns base to the power of exponent.
func Pow(base, exponent float64) float64 {
	if math.Abs(base) == 1 && exponent-exponent != 0 {
		return math.NaN() // Here alone JavaScript departs from IEEE 754.
	}
	rough := math.Pow(base, exponent)
	isWhole := base == math.Trunc(base) && exponent == math.Trunc(exponent) && exponent >= 0 && math.Abs(rough) < 1<<53
	if !isOrdinary(rough) || !isOrdinary(base) || isWhole || exponent == 2 || exponent == 0.5 || math.Abs(base) == 1 {
		return rough
	}
	fraction, twos := exp(log(math.Abs(base)).times(wide{exponent, 0}))
	return math.Copysign(math.Ldexp(fraction.hi, twos), rough)
}

func logIn(logOfBase wide, x float64) float64 {
	if !isOrdinary(x) || x < 0 {
		return math.Log(x)
	}
	return log(x).over(logOfBase).hi
}

// maxAngle is where the 106 bits of halfPi stop being enough.
const maxAngle = 1 << 30

func circular(rough func(float64) float64, pick func(sin, cos wide) wide) func(float64) float64 {
	return func(angle float64) float64 {
		if !isOrdinary(angle) || math.Abs(angle) >= maxAngle {
			return rough(angle)
		}
		return pick(sinCos(angle)).hi
	}
}

func atan2(y, x float64) float64 { return refineAngle(math.Atan2(y, x), wide{y, 0}, wide{x, 0}) }

// otherSide returns √(1 − x²).
func otherSide(x float64) wide {
	square := sum(1, x).times(sum(1, -x))
	root := math.Sqrt(square.hi)
	return sum(root, square.plus(product(root, -root)).hi/(2*root))
}

// refineAngle corrects a guess at the angle of the point (x, y) by the small angle that is left between the two.
func refineAngle(guess float64, y, x wide) float64 {
	if !isOrdinary(guess) {
		return guess
	}
	sin, cos := sinCos(guess)
	left := y.times(cos).plus(x.times(sin).negated()).hi / (x.hi*cos.hi + y.hi*sin.hi)
	if !isOrdinary(left) {
		return guess
	}
	return guess + left
}
