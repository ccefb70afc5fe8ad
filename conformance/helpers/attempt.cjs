/** Prints what `fn` returns, or the class, code and message of what it throws. */
function attempt(fn) {
  try {
    console.log(fn());
  } catch (error) {
    console.log(`${error.name} [${error.code}]: ${error.message}`);
  }
}

module.exports = { attempt };
