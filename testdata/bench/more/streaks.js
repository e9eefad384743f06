const entries = (await tools.log({ lines: 15000 })).trim().split("\n").map(JSON.parse);
let run = 0, longest = 0;
for (const { result } of entries) {
  run = result === "success" ? run + 1 : 0;
  longest = Math.max(longest, run);
}
return longest;
