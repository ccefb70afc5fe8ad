// The status of a module of `vm`. Boa keeps its own to itself, so this follows what Boa has been asked to do.

const { nodeError } = internalBinding('errors');

class Unit {
  /** As in Node, it is `evaluated` from the first `await` on. @type {'unlinked' | 'linking' | 'linked' | 'evaluating' | 'evaluated' | 'errored'} */
  status = 'unlinked';
  /** @type {unknown} */
  error;
  isInstantiated = false;
  /** One for each request, once they are known. @type {Unit[] | undefined} */
  #dependencies;
  /** Whether it has begun, and could still throw. */
  #isUnsettled = false;

  /** @param {{ context: unknown, realm: object | undefined, identifier: string }} place @param {CompiledModule} compiled */
  constructor(place, compiled) {
    this.place = place;
    this.compiled = compiled;
    this.requests = Object.freeze(compiled.requests().map((request) => (Object.freeze(request.attributes), Object.freeze(request))));
    this.specifiers = Object.freeze(this.requests.map((request) => request.specifier));
  }

  /** @param {Unit[]} units */
  setDependencies(units) {
    this.#dependencies = units;
    this.compiled.setDependencies(units.map((unit) => unit.compiled));
  }

  /** @param {unknown} error */
  fail(error) {
    this.status = 'errored';
    this.error = error;
    this.#isUnsettled = false;
  }

  /** It and all that it imports, in the order of evaluation. @param {Set<Unit>} seen @param {Unit[]} order */
  graph(seen = new Set(), order = []) {
    seen.add(this);
    for (const unit of this.#dependencies ?? []) if (!seen.has(unit)) unit.graph(seen, order);
    order.push(this);
    return order;
  }

  /** Boa cannot link or evaluate a graph again while part of it runs. */
  #idleGraph() {
    const graph = this.graph();
    if (graph.some((unit) => unit.status === 'evaluating')) throw nodeError('ERR_VM_MODULE_STATUS', 'not be evaluating');
    return graph;
  }

  instantiate() {
    if (this.isInstantiated) return;
    const graph = this.#idleGraph();
    for (const unit of graph) unit.#checkRequests();
    this.compiled.link();
    for (const unit of graph.filter((member) => !member.isInstantiated)) Object.assign(unit, { isInstantiated: true, status: 'linked' });
  }

  #checkRequests() {
    this.requests.forEach(({ specifier, phase }, index) => {
      const found = this.#dependencies?.[index];
      const fault = `can not be resolved on module '${this.place.identifier}' that is not linked`;
      if (!found) throw nodeError('ERR_VM_MODULE_LINK_FAILURE', specifier, fault);
      if (phase === 'source') throw nodeError('ERR_SOURCE_PHASE_NOT_DEFINED', found.place.identifier);
    });
  }

  /** @param {RunLimits} limits @returns {Promise<unknown>} */
  evaluate(limits) {
    const graph = this.#idleGraph();
    const errored = graph.find((unit) => unit.settledStatus() === 'errored');
    if (errored) this.fail(errored.error);
    if (errored) return Promise.reject(errored.error);
    const fresh = graph.filter((unit) => unit.status === 'linked');
    for (const unit of fresh) unit.status = 'evaluating';
    try {
      const promise = this.compiled.evaluate(this.place.realm, limits);
      for (const unit of fresh) unit.status = 'linked';
      this.#noteBegun(new Set());
      // A module that has thrown at once is not reported as an unhandled rejection, but this is.
      return this.status === 'errored' ? Promise.reject(this.error) : promise;
    } catch (error) {
      for (const unit of fresh) unit.fail(error);
      throw error;
    }
  }

  /** Follows an evaluation as far as it got. Returns whether it got past this module. @param {Set<Unit>} seen @returns {boolean} */
  #noteBegun(seen) {
    if (seen.has(this) || this.status !== 'linked') return this.status !== 'errored';
    seen.add(this);
    this.#dependencies?.every((unit) => unit.#noteBegun(seen));
    this.status = 'evaluated';
    this.#isUnsettled = true;
    return this.settledStatus() !== 'errored';
  }

  /** Its status, given what has happened since it last awaited. */
  settledStatus() {
    try {
      if (this.#isUnsettled && this.compiled.hasEnded()) this.#isUnsettled = false;
    } catch (error) {
      this.fail(error);
    }
    return this.status;
  }
}

module.exports = { Unit };
