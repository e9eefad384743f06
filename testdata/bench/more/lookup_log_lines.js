const log = await tools.log({ lines: 35000 });
const lines = log.split("\n");
const wanted = [17, 4096, 12345, 20001, 34999, 36000];
return wanted.map(n => {
  const hit = lines.find(l => l.includes(`第${n}行`));
  return { n, result: hit ? JSON.parse(hit).result : "not found" };
});
