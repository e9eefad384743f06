const log = await tools.log({ lines: 10000 });
const re = /第(\d+)行/g;
let m, sum = 0;
while ((m = re.exec(log)) !== null) sum += parseInt(m[1]);
return sum;
