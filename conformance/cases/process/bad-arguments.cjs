// Each of these is refused before it reaches the system.
const calls = [
  () => process.chdir(1),
  () => process.umask('9'),
  () => process.umask(-1),
  () => process.hrtime([1]),
  () => process.cpuUsage({ user: -1, system: 0 }),
  () => process.kill('a'),
  () => process.kill(process.pid, 'SIGNOTHING'),
  () => process.setuid({}),
  () => process.setgroups([{}]),
  () => process.getBuiltinModule(1),
  () => process.emitWarning(1),
];
for (const call of calls) {
  try {
    call();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
