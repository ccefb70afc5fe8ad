// A returned value and a thrown error both survive a finally block that catches errors or awaits.
const fail = () => { throw new Error('cleanup'); };
const cleanUp = () => fail();
function returns() { try { return 'kept'; } finally { try { cleanUp(); } catch {} } }
console.log(returns());
function throws() { try { fail(); } catch { throw new Error('kept'); } finally { try { cleanUp(); } catch {} } }
try { throws(); } catch (error) { console.log(error.message); }
(async () => { try { fail(); } catch { throw new Error('mine'); } finally { await null; } })().catch((error) => console.log(error.message));
(async () => 'unrelated')().then(console.log);
