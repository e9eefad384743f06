const orders = await tools.orders({ count: 20000 });
const amounts = orders.filter(o => o.status !== "rejected" && o.cents > 0).map(o => o.cents);

const observed = Array(10).fill(0);
for (const cents of amounts) observed[Number(String(cents)[0])]++;

let chiSquare = 0;
const digits = [];
for (let d = 1; d <= 9; d++) {
  const expected = amounts.length * Math.log10(1 + 1 / d);
  chiSquare += (observed[d] - expected) ** 2 / expected;
  digits.push({ digit: d, observed: observed[d], expected: Math.round(expected) });
}
// 15.507 is the 5% critical value for 8 degrees of freedom.
return { n: amounts.length, chiSquare: Math.round(chiSquare * 10) / 10, followsBenford: chiSquare < 15.507, digits };
