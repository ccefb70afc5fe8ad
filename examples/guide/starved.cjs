let ready = false;
setTimeout(() => { ready = true; }, 10);

async function waitUntilReady() {
  while (!ready) await null;
}
waitUntilReady();
