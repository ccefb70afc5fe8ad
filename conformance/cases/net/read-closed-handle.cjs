// Reading from a handle that has been closed behind its socket's back is an error.
const { spawn } = require('child_process');

const source = "process.stdin.resume()._handle.close(); process.stdin.on('error', (error) => console.log(error.message))";
spawn(process.execPath, ['-e', source], { stdio: ['pipe', 'inherit', 'inherit'] });
