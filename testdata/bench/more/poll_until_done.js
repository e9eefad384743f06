const jobs = [{ name: "reindex", step: 7 }, { name: "backup", step: 3 }, { name: "thumbnails", step: 12 }, { name: "export", step: 1 }];
async function waitFor({ name, step }, maxPolls = 60) {
  let progress = 0, polls = 0;
  do {
    ({ n: progress } = await tools.ping({ n: Math.min(100, progress + step) }));
    polls++;
  } while (progress < 100 && polls < maxPolls);
  return { name, polls, progress, state: progress >= 100 ? "done" : "timed out" };
}
return await Promise.all(jobs.map(job => waitFor(job)));
