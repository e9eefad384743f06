const replies = await Promise.all(Array.from({ length: 500 }, (_, n) => tools.ping({ n })));
return replies.map(r => r.n).filter(n => n % 7 === 0).length;
