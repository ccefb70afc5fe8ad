// Random pipelines, iterations and compositions, disturbed by random calls, come out in Node's order.
const stream = require('stream');
const { runSeeds } = require('./helpers/random-program.cjs');

function source(program) {
  const values = ['ab', 'cde', 'f'].slice(program.below(4));
  async function* generate() {
    try {
      for (const value of values) yield value;
      if (program.chance(15)) throw new Error('source');
    } finally {
      program.note('generator closed');
    }
  }
  return program.pick([
    () => program.make('Readable'),
    () => program.make('Transform'),
    () => program.make('Duplex'),
    () => program.adopt(stream.Readable.from(values), 'fromArray'),
    () => program.adopt(stream.Readable.from(generate()), 'fromGenerator'),
  ])();
}

function consumer(program) {
  return async (chunks) => {
    for await (const chunk of chunks) {
      program.note('consumed', chunk);
      if (program.chance(10)) break;
      if (program.chance(5)) throw new Error('consumer');
    }
  };
}

async function* doubling(chunks) {
  for await (const chunk of chunks) yield `${chunk}${chunk}`;
}

function middle(program) {
  return program.chance(70) ? program.make('Transform') : doubling;
}

const PLANS = {
  iterate(program) {
    consumer(program)(source(program)).then(program.noting('iterated'), program.noting('iteration failed'));
  },
  pipeline(program) {
    const stages = [source(program), ...Array.from({ length: program.below(3) }, () => middle(program))];
    stages.push(program.chance(25) ? consumer(program) : program.make(program.pick(['Writable', 'Duplex'])));
    stream.pipeline(stages, program.noting('pipeline done'));
  },
  compose(program) {
    program.adopt(stream.compose(program.make('Transform'), middle(program)), 'composed').resume();
  },
  pair(program) {
    const pair = { readable: program.make('Readable'), writable: program.make('Writable') };
    program.adopt(stream.Duplex.from(pair), 'pair').resume();
  },
  duplexPair(program) {
    stream.duplexPair().forEach((side, index) => program.adopt(side, `side${index}`));
  },
  map(program) {
    const slowly = (chunk) => new Promise((resolve) => program.someTime(() => resolve(chunk)));
    const mapped = source(program).map(slowly, { concurrency: 1 + program.below(3) });
    mapped.toArray().then(program.noting('mapped'), program.noting('map failed'));
  },
};

runSeeds(60, (program, round) => {
  if (round === 0) {
    const plan = program.pick(Object.keys(PLANS));
    program.note(plan);
    program.mayPipe = false;
    PLANS[plan](program);
  } else if (program.chance(60)) {
    program.act();
  }
});
