// Hooks that lead back to themselves overflow the stack, even when no script runs in between.
const { PassThrough, Readable } = require('stream');

const loops = {
  transform() {
    const stream = new PassThrough();
    stream._transform = stream._write;
    stream.write('x');
  },
  listen() {
    const stream = new Readable();
    stream.on = stream.once;
    stream.once('data', () => {});
  },
};
for (const [name, loop] of Object.entries(loops)) {
  try {
    loop();
  } catch (error) {
    console.log(name, error.name, error.message);
  }
}
