const orders = await tools.orders({ count: 9000 });
const daily = orders
  .filter(({ status }) => status === "approved")
  .reduce((acc, { created, cents }) => {
    const day = new Date(created).getUTCDate();
    acc[day] = (acc[day] || 0) + cents / 100;
    return acc;
  }, {});

const points = Object.entries(daily).map(([day, revenue]) => [Number(day), revenue]);
const mean = values => values.reduce((a, b) => a + b, 0) / values.length;
const round = n => Math.round(n * 100) / 100;
const mx = mean(points.map(([x]) => x));
const my = mean(points.map(([, y]) => y));
const slope = mean(points.map(([x, y]) => (x - mx) * (y - my))) / mean(points.map(([x]) => (x - mx) ** 2));
const forecast = [29, 30, 31].map(day => ({ date: `2026-03-${day}`, revenue: round(my + slope * (day - mx)) }));
const projectedMonth = my * points.length + forecast.reduce((s, f) => s + f.revenue, 0);
return { dailyAverage: round(my), trendPerDay: round(slope), forecast, projectedMonth: round(projectedMonth) };
