// env: TZ=America/New_York
// env: LANG=C
// env: LC_ALL=C
// Dates use the local zone and numbers their styles.
const date = new Date(Date.UTC(2024, 0, 5, 15, 4, 9));
console.log(date.toLocaleString(), date.toLocaleString('de-DE'), date.toLocaleTimeString('en-US', { hour12: false }), String(date));
console.log(date.toLocaleDateString('en-US', { month: '2-digit', day: '2-digit', year: 'numeric', timeZone: 'Asia/Tokyo' }));
console.log(new Intl.DateTimeFormat('en-US', { weekday: 'long', month: 'long', day: 'numeric' }).formatToParts(date));
console.log((-1234.5).toLocaleString('en-US', { style: 'currency', currency: 'USD' }), (0.256).toLocaleString('de', { style: 'percent' }));
date.setMonth(2, 10);
console.log(new Date(date.setHours(2, 30)).toISOString());
