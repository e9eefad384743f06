// Find the first build whose reported value is over the limit.
const LIMIT = 73210;
const probed = [];
let good = 0, bad = 100000;
while (bad - good > 1) {
  const mid = (good + bad) >> 1;
  const { n } = await tools.ping({ n: mid });
  probed.push(mid);
  if (n > LIMIT) bad = mid;
  else good = mid;
}
return { lastGood: good, firstBad: bad, steps: probed.length, probed };
