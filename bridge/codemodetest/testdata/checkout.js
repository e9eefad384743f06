const { id, cents } = await tools.shop.reserve({ item: "tea" });
try {
  await tools.shop.charge({ reservation: id, cents });
} catch (error) {
  await tools.shop.release({ reservation: id });
  return { paid: false, why: error.message };
}
await tools.shop.ship({ reservation: id });
return { paid: true };
