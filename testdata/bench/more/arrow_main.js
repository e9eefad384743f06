return await (async () => {
  const rows = [];
  for (let n = 0; n < 300; n++) {
    const reply = await tools.ping({ n });
    if (reply.n % 3 === 0) rows.push(reply.n);
  }
  return rows.length;
})();
