// process.env holds strings, reaches children and the time zone, and can be inherited from.
process.env.CASE_NUMBER = 1;
console.log(process.env.CASE_NUMBER, 'CASE_NUMBER' in process.env, { ...process.env }.CASE_NUMBER);
console.log(require('child_process').execSync('echo $CASE_NUMBER').toString().trim());

const heir = Object.create(process.env);
heir.CASE_NUMBER = 2;
console.log(heir.CASE_NUMBER, process.env.CASE_NUMBER);

process.env['A=B'] = process.env[''] = 'ignored';
process.env.CASE_CUT = 'before\0after';
console.log(process.env['A=B'], process.env[''], process.env.CASE_CUT);

process.env.TZ = 'Asia/Tokyo';
console.log(new Date(0).getHours());

for (const name of Object.keys(process.env)) if (name !== 'CASE_CUT') delete process.env[name];
console.log(process.env);
