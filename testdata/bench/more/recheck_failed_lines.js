const log = await tools.log({ lines: 1500 });
const failed = log.split("\n").filter(l => l.includes('"result":"failed"')).map(l => Number(JSON.parse(l).text.match(/\d+/)[0]));
const queue = [...failed];
const acknowledged = [];
let rounds = 0;
while (queue.length) {
  const replies = await Promise.all(queue.splice(0, 20).map(n => tools.ping({ n }).catch(() => null)));
  acknowledged.push(...replies.filter(Boolean).map(r => r.n));
  rounds++;
}
return { failed: failed.length, resubmitted: acknowledged.length, rounds, lost: failed.filter(n => !acknowledged.includes(n)), last: acknowledged.slice(-5) };
