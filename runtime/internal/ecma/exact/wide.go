package exact

import "math"

// wide is a number with about 106 bits: the sum of two floats, the second too small to change the first.
type wide struct{ hi, lo float64 }

var (
	one    = wide{1, 0}
	ln2    = wide{math.Ln2, 2.3190468138462996e-17}
	ln10   = wide{math.Ln10, -2.1707562233822494e-16}
	halfPi = wide{math.Pi / 2, 6.123233995736766e-17}
)

// sum is exact.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product is exact. The conversion keeps the compiler from fusing the multiplication with a later sum.
func product(a, b float64) wide {
	hi := float64(a * b)
	return wide{hi, math.FMA(a, b, -hi)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func (a wide) times(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) over(b wide) wide {
	quotient := a.hi / b.hi
	rest := a.plus(b.times(wide{-quotient, 0}))
	return sum(quotient, rest.hi/b.hi)
}

// series sums 1 + x/d(1) + x²/(d(1)·d(2)) + …, which is good to about 70 bits for a small x.
func series(x wide, terms int, divisor func(n float64) float64) wide {
	const wideTerms = 4 // The later ones are too small to need the width.
	tail := 1.0
	for n := terms; n > wideTerms; n-- {
		tail = 1 + tail*x.hi/divisor(float64(n))
	}
	total := wide{tail, 0}
	for n := wideTerms; n > 0; n-- {
		total = one.plus(total.times(x).over(wide{divisor(float64(n)), 0}))
	}
	return total
}

// exp returns e to the power of x as fraction · 2^twos.
func exp(x wide) (fraction wide, twos int) {
	whole := math.Round(x.hi / math.Ln2)
	rest := x.plus(ln2.times(wide{-whole, 0}))
	fraction = series(wide{rest.hi / 8, rest.lo / 8}, 12, func(n float64) float64 { return n })
	for range 3 {
		fraction = fraction.times(fraction)
	}
	return fraction, int(whole)
}

// log takes a positive, finite number. It improves Go's answer by one step of Newton's method.
func log(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	guess := math.Log(fraction)
	inverse, scale := exp(wide{-guess, 0})
	correction := inverse.times(wide{math.Ldexp(fraction, scale), 0}).plus(one.negated())
	return ln2.times(wide{float64(twos), 0}).plus(correction.plus(wide{guess, 0}))
}

// sinCos takes an angle of less than maxAngle.
func sinCos(angle float64) (sin, cos wide) {
	quarters := math.Round(angle / halfPi.hi)
	x := product(-quarters, halfPi.hi).plus(wide{angle, 0}).plus(product(-quarters, halfPi.lo))
	square := x.times(x).negated()
	sin = x.times(series(square, 11, func(n float64) float64 { return 2 * n * (2*n + 1) }))
	cos = series(square, 11, func(n float64) float64 { return 2 * n * (2*n - 1) })
	for range int(quarters) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}
