// 300,000 awaits in a row.
(async () => {
  let sum = 0;
  for (let i = 0; i < 300_000; i++) sum += await i;
  console.log(sum);
})();
