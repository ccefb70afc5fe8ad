// `vm.Module`, `vm.SourceTextModule` and `vm.SyntheticModule`.

const binding = internalBinding('vm');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkArray, checkFunction, checkString } = internalBinding('validate');
const { checkOptions, realmOf } = require('internal/vm/context');
const { cacheOf, cacheReport, importerFor, toLimits, toSource } = require('internal/vm/source');
const { Unit } = require('internal/vm/unit');

/** @typedef {InstanceType<typeof Unit>} ModuleUnit */

/** @type {WeakMap<object, ModuleUnit>} */
const units = new WeakMap();
/** How many modules without a name each context has had. @type {WeakMap<object, number>} */
const counts = new WeakMap();

/** @param {unknown} module @param {string} [name] */
function unitOf(module, name = 'this') {
  const unit = units.get(Object(module));
  if (!unit) throw invalidArgType(name, ['Module'], module);
  return unit;
}

/** @param {string} requirement */
const badStatus = (requirement) => nodeError('ERR_VM_MODULE_STATUS', requirement);

/** The context and the name that a module's options give. @param {Record<string, unknown>} options */
function placeOf({ context, identifier }) {
  internalBinding('module').warnOfExperiment('VM Modules');
  const realm = context === undefined ? undefined : realmOf(checkOptions(context, 'context'), 'options.context');
  if (identifier !== undefined) return { context, realm, identifier: checkString(identifier, 'options.identifier') };
  const count = counts.get(realm ?? globalThis) ?? 0;
  counts.set(realm ?? globalThis, count + 1);
  return { context, realm, identifier: `vm:module(${count})` };
}

/** The unit of a module that has been offered for an import. @param {ModuleUnit} importer @param {unknown} module */
function dependencyOf(importer, module) {
  const unit = units.get(Object(module));
  if (!unit) throw nodeError('ERR_VM_MODULE_NOT_MODULE');
  if (unit.place.context !== importer.place.context) throw nodeError('ERR_VM_MODULE_DIFFERENT_CONTEXT');
  return unit;
}

/** @param {Module} module @param {Function} linker */
async function askLinker(module, linker) {
  const unit = unitOf(module);
  unit.status = 'linking';
  try {
    const asked = unit.requests.map(async ({ specifier, attributes }) => {
      const found = await linker(specifier, module, { attributes, assert: attributes });
      const dependency = dependencyOf(unit, found);
      if (dependency.settledStatus() === 'errored') {
        const failure = nodeError('ERR_VM_MODULE_LINK_FAILURE', specifier, 'resolved to an errored module');
        throw Object.assign(failure, { cause: dependency.error });
      }
      if (dependency.status === 'unlinked') await askLinker(found, linker);
      return dependency;
    });
    unit.setDependencies(await Promise.all(asked));
  } catch (error) {
    unit.fail(error);
    throw error;
  }
}

class Module {
  constructor() {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
  }

  get identifier() {
    return unitOf(this).place.identifier;
  }

  get context() {
    return unitOf(this).place.context;
  }

  get namespace() {
    const unit = unitOf(this);
    if (!unit.isInstantiated) throw badStatus('not be unlinked or linking');
    return unit.compiled.namespace();
  }

  get status() {
    return unitOf(this).settledStatus();
  }

  get error() {
    if (unitOf(this).settledStatus() !== 'errored') throw badStatus('be errored');
    return unitOf(this).error;
  }

  /** @param {Function} linker */
  async link(linker) {
    const unit = unitOf(this);
    checkFunction(linker, 'linker');
    if (unit.status === 'linked') throw nodeError('ERR_VM_MODULE_ALREADY_LINKED');
    if (unit.status !== 'unlinked') throw badStatus('be unlinked');
    await askLinker(this, linker);
    unit.instantiate();
  }

  /** @param {unknown} [options] @returns {Promise<unknown>} */
  evaluate(options = {}) {
    try {
      const unit = unitOf(this);
      const limits = toLimits(checkOptions(options, 'options'));
      if (!['linked', 'evaluated', 'errored'].includes(unit.status)) throw badStatus('be one of linked, evaluated, or errored');
      return unit.evaluate(limits);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { status, identifier, context } = (unitOf(this), this);
    if (depth < 0) return this;
    return `${this.constructor.name} ${internalBinding('inspect').inspect({ status, identifier, context }, options)}`;
  }
}

class SourceTextModule extends Module {
  #code;

  /** @param {string} code @param {unknown} [options] */
  constructor(code, options = {}) {
    super();
    this.#code = checkString(code, 'sourceText');
    const given = checkOptions(options, 'options');
    const { initializeImportMeta: initialize, importModuleDynamically: loader } = given;
    const fill = initialize === undefined ? undefined : checkFunction(initialize, 'options.initializeImportMeta');
    const place = placeOf(given);
    const source = toSource(code, { ...given, filename: place.identifier }, '');
    if (cacheReport(code, given).cachedDataRejected) throw nodeError('ERR_VM_MODULE_CACHED_DATA_REJECTED');
    const importer = importerFor('import', loader, () => this);
    units.set(this, new Unit(place, binding.compileModule(source, place.realm, (meta) => fill?.(meta, this), importer)));
  }

  /** @param {unknown} modules */
  linkRequests(modules) {
    const unit = unitOf(this);
    if (unit.status !== 'unlinked') throw badStatus('be unlinked');
    const found = Array.from(checkArray(modules, 'modules'), (module) => dependencyOf(unit, module));
    if (found.length !== unit.requests.length) {
      throw nodeError('ERR_MODULE_LINK_MISMATCH', `Expected ${unit.requests.length} modules, got ${found.length}`);
    }
    const keys = unit.requests.map(({ specifier, attributes }) => JSON.stringify([specifier, attributes]));
    const clash = keys.findIndex((key, index) => found[keys.indexOf(key)] !== found[index]);
    if (clash >= 0) {
      const { specifier } = unit.requests[clash];
      const first = keys.indexOf(keys[clash]);
      const message = `Module request '${specifier}' at index ${clash} must be linked to the same module requested at index ${first}`;
      throw nodeError('ERR_MODULE_LINK_MISMATCH', message);
    }
    unit.setDependencies(found);
  }

  instantiate() {
    unitOf(this).instantiate();
  }

  get dependencySpecifiers() {
    return unitOf(this).specifiers;
  }

  get moduleRequests() {
    return unitOf(this).requests;
  }

  hasAsyncGraph() {
    if (!unitOf(this).isInstantiated) throw badStatus('be instantiated');
    return unitOf(this).graph().some((unit) => unit.compiled.hasTopLevelAwait());
  }

  hasTopLevelAwait() {
    return unitOf(this).compiled.hasTopLevelAwait();
  }

  createCachedData() {
    if (['evaluating', 'evaluated', 'errored'].includes(this.status)) throw nodeError('ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA');
    return cacheOf(this.#code);
  }
}

/** It is two modules: one that holds the values and can be set at any time, and one that exports them and calls back. */
class SyntheticModule extends Module {
  /** @type {Map<string, (value: unknown) => void>} */
  #setters = new Map();

  /** @param {unknown} exportNames @param {Function} evaluateCallback @param {unknown} [options] */
  constructor(exportNames, evaluateCallback, options = {}) {
    super();
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw invalidArgType('exportNames', 'Array of unique strings', exportNames);
    }
    /** @type {string[]} */
    const names = exportNames;
    const seen = new Set();
    const repeated = names.find((name) => seen.size === seen.add(name).size);
    if (repeated !== undefined) throw invalidArgValue(`exportNames.${repeated}`, repeated, 'is duplicated');
    checkFunction(evaluateCallback, 'evaluateCallback');
    const place = placeOf(checkOptions(options, 'options'));

    /** @param {string} code @param {Function} act */
    const compile = (code, act) => {
      const source = toSource(code, {}, 'node:vm');
      return new Unit(place, binding.compileModule(source, place.realm, (meta) => Object.assign(meta, { act }), importerFor('import', undefined, Object)));
    };
    const variables = names.map((name, index) => `export let v${index}; import.meta.act(${JSON.stringify(name)}, (value) => { v${index} = value; });`);
    const values = compile(variables.join(''), this.#setters.set.bind(this.#setters));
    const exported = names.map((name, index) => `v${index} as ${JSON.stringify(name)}`);
    const unit = compile(`export { ${exported} } from 'values'; import.meta.act();`, () => void evaluateCallback.call(this));
    unit.setDependencies([values]);
    unit.instantiate();
    values.evaluate(toLimits({}));
    units.set(this, unit);
  }

  /** It is linked from the start. */
  async link() {}

  /** @param {string} name @param {unknown} value */
  setExport(name, value) {
    unitOf(this);
    const set = this.#setters.get(checkString(name, 'name'));
    if (!set) throw new ReferenceError(`Export '${name}' is not defined in module`);
    set(value);
  }
}

/** What an `import()` gives, once its callback has offered `module`. @param {unknown} module @param {boolean} isSource */
function importedValue(module, isSource) {
  if (!(module instanceof Module)) throw nodeError('ERR_VM_MODULE_NOT_MODULE');
  if (module.status === 'errored') throw module.error;
  if (isSource) throw nodeError('ERR_SOURCE_PHASE_NOT_DEFINED', module.identifier);
  return module.namespace;
}

module.exports = { Module, SourceTextModule, SyntheticModule, importedValue };
