// Dates as people and programs write them, then with a part changed, then parts at random.
(function ({ below, pick, some, note, times }) {
  const written = `2026|2026-03|2026-03-08|2026-02-31|2026-3-8|2026-03-08T02:30|2026-03-08T10:00:00Z|2026-03-08T10:00:00.123456789+05:30|
    2026-03-08T24:00:00.000-0800|2026-03-08 10:00:00|2026-03-08 10:00:00.5+00|2026-03-08 10:00:00,123|2026-03-08 10:00:00 UTC|20260308|
    20260308T100000Z|+002026-03-08T00:00Z|-000001-01-01|0012-05-06|2026/03/08 9:05|03/08/2026|13/08/2026|8.3.2026|3-8-26|3/8/26 1:05:09 PM|
    Mar 8|March 8, 2026|March 8th, 2026|8 Mar 2026 12:00 am EST|08-Mar-2026|Sun, 08 Mar 2026 10:00:00 GMT|Sun Mar  8 10:00:00 PDT 2026|
    Sun Mar 08 2026 10:00:00 GMT+0100 (Central European (Standard) Time)|08/Mar/2026:06:15:00 +0000|08/Mar/2026 06:15:00 -05:00|
    Nov 1 2026 1:30|Sept 2026|Q1 2026|Item 12|10:00|1772964000000|2026年3月8日|March 8, 2026 at 10:00|8 mars 2026 10:00 CET|2026-W10|
    Mar 8, 2026, 9:30\u202fAM`.split(/\|\s*/);
  const parts = [..."  ::--++..,/()TZtz0", "00", "1", "05", "12", "24", "31", "59", "60", "99", "123", "0530", "2026", "Jan", "pm", "GMT", "EST", "x"];
  const parse = text => note(text, () => [Date.parse(text), +new Date(text)]);
  written.forEach(parse);
  times(3000, () => {
    const tokens = pick(written).match(/\d+|[a-z]+|./gi);
    tokens.splice(below(tokens.length + 1), below(3), some(2, () => pick(parts)));
    parse(tokens.join(""));
  });
  times(1500, () => parse(some(9, () => pick(parts))));
})
