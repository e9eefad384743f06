const log = await tools.log({ lines: 50000 });
let failed = 0, last = 0;
for (const line of log.trim().split("\n")) {
  const match = line.match(/"result":"(\w+)".*第(\d+)行/);
  if (match && match[1] === "failed") {
    failed++;
    last = Math.max(last, Number(match[2]));
  }
}
return { failed, last };
