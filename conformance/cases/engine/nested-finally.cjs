// Different jumps through two finally blocks go to different places.
function run(stop) {
  for (let turn = 0; turn < 3; turn++) {
    try {
      try { if (turn === 0) continue; if (stop) return 'returned'; break; } finally { console.log('inner', turn); }
    } finally { console.log('outer', turn); }
  }
  return 'broke';
}
console.log(run(true), run(false));
