// 100,000 short writes to standard output.
for (let line = 0; line < 100000; line++) process.stdout.write(`${line % 10}\n`);
