const [before, after] = await Promise.all([tools.log({ lines: 40000 }), tools.log({ lines: 41500 })]);
if (!after.startsWith(before)) {
  console.log("The log was rotated or rewritten since the snapshot");
  return { appendOnly: false };
}
const added = after.slice(before.length).split("\n").filter(Boolean).map(l => JSON.parse(l));
const byResult = added.reduce((acc, e) => {
  acc[e.result] = (acc[e.result] || 0) + 1;
  return acc;
}, {});
return { appendOnly: true, newLines: added.length, byResult, firstNewFailure: added.find(e => e.result === "failed")?.text ?? null };
