// Numbers to text and back, and rounding.
(function ({ random, below, pick, some, note, times }) {
  times(600, () => {
    const x = pick([() => below(1e5) / 1000, () => (below(2000) - 1000) / 8, () => (random() - 0.5) * Number(`1e${below(50) - 25}`)])();
    const digits = below(pick([4, 22]));
    const radix = pick([2, 16, 10, Number.isSafeInteger(x) ? 36 : 8]);
    note([x, digits, radix], () => [
      x.toFixed(digits), x.toPrecision(digits + 1), x.toExponential(digits), x.toString(radix),
      Math.round(x), Math.trunc(x), Math.fround(x), x | 0, x >>> 0, x % 7, Math.hypot(x, digits),
    ]);
  });
  times(600, () => {
    const text = some(5, () => pick([..."0019.-+e x_,b\n\u00a0", "0x", "Infinity", "12345678901"]));
    note(text, () => [Number(text), parseFloat(text), parseInt(text), parseInt(text, 16), text * 1].map(String));
  });
})
