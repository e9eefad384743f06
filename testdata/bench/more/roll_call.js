const team = await tools.team({ size: 75 });
const replies = await Promise.all(team.map(async member => {
  try {
    const { n } = await tools.ping({ n: member.id });
    return { ...member, reachable: n === member.id };
  } catch (err) {
    console.log(`ping failed for ${member.name}: ${err.message}`);
    return { ...member, reachable: false };
  }
}));
const absent = replies.filter(r => !r.reachable).map(r => r.name);
return { summary: `${replies.length - absent.length} of ${replies.length} members answered`, absent };
