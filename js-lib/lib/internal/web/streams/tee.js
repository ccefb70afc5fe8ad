// Splitting a readable stream in two.
const { Outlet } = internalBinding('web_streams');
const { later, when } = require('internal/web/streams/steps');

/**
 * Reads once for both branches whenever either wants more, and cancels the trunk when both have cancelled.
 * @template {Outlet} Kind
 */
class Fork {
  #isReading = false;
  /** Which branches have pulled during the read. */
  #wanting = [false, false];
  /** @type {unknown[]} */
  #reasons = [undefined, undefined];
  #cancelled = 0;
  /** What the branches' `cancel` gives. @type {PromiseWithResolvers<void>} */
  #ended = Promise.withResolvers();

  /** @param {Kind} trunk @param {(source: Source) => Kind} makeBranch */
  constructor(trunk, makeBranch) {
    const lock = trunk.acquire();
    this.trunk = trunk;
    this.branches = [0, 1].map((side) => {
      return makeBranch({ pull: () => this.#pull(side), cancel: (reason) => this.#cancel(side, reason) }).start();
    });
    when(lock.promise, undefined, (error) => {
      this.branches.forEach((branch) => branch.fail(error));
      this.trunkEnded();
    });
  }

  /** @param {number} side */
  #pull(side) {
    if (this.#isReading) {
      this.#wanting[side] = true;
    } else {
      this.#isReading = true;
      this.read(side);
    }
  }

  /** @param {number} _side the branch that asked */
  read(_side) {}

  /**
   * Hands a chunk on a microtask later, so that an error of the trunk's, which takes as long, is not overtaken.
   * @param {() => void} deliver
   */
  share(deliver) {
    later(() => {
      this.#wanting = [false, false];
      try {
        deliver();
      } catch (error) {
        this.branches.forEach((branch) => branch.fail(error));
        this.#ended.resolve(this.trunk.cancel(error));
        return;
      }
      this.#isReading = false;
      const side = this.#wanting.indexOf(true);
      if (side >= 0) this.#pull(side);
    });
  }

  trunkEnded() {
    if (this.#cancelled < 2) this.#ended.resolve();
  }

  /** @param {number} side @param {unknown} reason */
  #cancel(side, reason) {
    this.#reasons[side] = reason;
    if (++this.#cancelled === 2) this.#ended.resolve(this.trunk.cancel(this.#reasons));
    return this.#ended.promise;
  }

  fail() {}
}

/** @extends {Fork<Outlet>} */
class ValueFork extends Fork {
  /**
   * @param {Outlet} trunk
   * @param {boolean} copies whether the second branch gets clones of the chunks
   */
  constructor(trunk, copies) {
    super(trunk, (source) => new Outlet(source, { highWaterMark: 1, size: undefined }));
    this.copies = copies;
  }

  read() {
    this.trunk.read(this);
  }

  /** @param {unknown} chunk */
  take(chunk) {
    const { 0: first, 1: second } = this.branches;
    this.share(() => {
      const copy = this.copies && second.isOpen ? require('internal/worker/clone').structuredClone(chunk) : chunk;
      first.enqueue(chunk);
      second.enqueue(copy);
    });
  }

  /** Node closes the branches in a tick, and so after every microtask. */
  end() {
    process.nextTick(() => {
      this.branches.forEach((branch) => branch.close());
      this.trunkEnded();
    });
  }
}

/** @extends {Fork<ByteOutlet>} */
class ByteFork extends Fork {
  /** The branch whose memory the trunk is filling, if any. @type {ByteOutlet | undefined} */
  #lender;

  /** @param {ByteOutlet} trunk */
  constructor(trunk) {
    super(trunk, (source) => new (require('internal/web/streams/byte-outlet').ByteOutlet)(source));
  }

  /** @param {number} side */
  read(side) {
    const view = this.branches[side].offer?.view;
    this.#lender = view ? this.branches[side] : undefined;
    if (view) this.trunk.readInto(view, 1, this);
    else this.trunk.read(this);
  }

  /** @param {any} chunk a Uint8Array */
  take(chunk) {
    const owner = this.#lender ?? this.branches[0];
    const other = this.branches[1 - this.branches.indexOf(owner)];
    this.share(() => {
      const copy = owner.isOpen && other.isOpen ? new Uint8Array(chunk) : chunk;
      if (!this.#lender) owner.enqueue(chunk);
      else if (owner.isOpen) owner.respondWith(chunk);
      other.enqueue(copy);
    });
  }

  /** @param {any} [view] the lender's memory, empty */
  end(view) {
    const lender = this.#lender;
    const open = this.branches.filter((branch) => branch.isOpen);
    if (open[1] === lender) open.reverse();
    for (const branch of open) {
      try {
        branch.close();
      } catch {
        // The branch was in the middle of an element, and has failed with this error.
      }
    }
    for (const branch of open) {
      if (branch.loans.size === 0) continue;
      if (branch === lender && view) branch.respondWith(view);
      else if (branch !== lender) branch.respond(0);
    }
    this.trunkEnded();
  }
}

/**
 * @param {Outlet} trunk
 * @param {boolean} copies whether values are cloned for the second branch, as bytes always are
 * @returns {Outlet[]}
 */
function tee(trunk, copies) {
  const fork = trunk.isBytes ? new ByteFork(/** @type {ByteOutlet} */ (trunk)) : new ValueFork(trunk, copies);
  return fork.branches;
}

module.exports = { tee };
