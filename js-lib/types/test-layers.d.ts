// What the layers for jest, vitest and mocha pass around, and what they use of the project's own packages.

type SuiteKind = 'node' | 'jest' | 'vitest' | 'mocha';
type Exports = Record<string | symbol, unknown>;
type TestNode = InstanceType<typeof import('internal/test/tree').Test>;
type TestRules = import('internal/test/tree').LayerRules;
type TestFailure = import('internal/test/tree').Failure;
type TestProject = InstanceType<typeof import('internal/test/layers/project').Project>;
type ModuleRegistry = InstanceType<typeof import('internal/test/layers/modules/registry').Registry>;

interface Manifest {
  version?: string;
  type?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  jest?: JestConfig;
  mocha?: object;
  babel?: BabelConfig;
}

/** A command in a script that starts a runner. `lead` is the words before the runner's name. */
interface RunnerCommand {
  kind: SuiteKind;
  env: Record<string, string>;
  lead: string[];
  args: string[];
}

type LayerCore = Omit<import('internal/test/discovery').Layer, 'kind' | 'owns'>;

/** All that a configuration of jest's or vitest's says. It has a part for each of its `projects`, or one in all. */
interface Configuration<Settings> {
  parts: Settings[];
  runsOneAtATime: boolean;
  setUp(): Promise<() => Promise<void>>;
}

interface LayerFile {
  createLayer(project: TestProject, command: RunnerCommand, configFile: string | undefined): LayerCore;
}

/** A test's or hook's function. */
interface Step {
  fn: Function;
  timeout?: number;
}

// Modules

interface FileModule {
  filename: string;
  paths: string[];
  exports: unknown;
  loaded: boolean;
  require(specifier: string): unknown;
  load(file: string): void;
  _compile(code: string, file: string, format: string): Function;
}

/** How one file reaches others. `load` is for an `import` statement, and `import` for the call. */
interface Importer {
  load(specifier: string): unknown;
  import(specifier: string): Promise<unknown>;
  resolve(specifier: string): string;
  meta?: object;
}

interface RegistrySettings {
  resolver: InstanceType<typeof import('internal/test/layers/modules/resolver').Resolver>;
  dialect: Dialect;
  dialectFor?(file: string): Dialect;
  /** Whether `require`, and packages, go through the registry as well. */
  holdsPackages?: boolean;
  /** The file that `require.main` is. */
  main?: string;
  /** The modules that minode stands in for. */
  provide(specifier: string, from: string): object | undefined;
  /** The names that a file sees, and the further members of its `import.meta`. */
  given?(file: string): object;
  meta?(file: string): object;
  /** What makes a module that is mocked without being asked. */
  impliedMock?(specifier: string, id: string, from: string): (() => unknown) | undefined;
}

/** A name that `find` matches is replaced by each target in turn, until one leads to a file. */
interface Alias {
  find: RegExp;
  targets: string[];
}

interface CompilerOptions {
  target?: string;
  module?: string;
  baseUrl?: string;
  paths?: Record<string, string[]>;
  /** The folder of the file that gave `paths`. */
  pathsFolder?: string;
  useDefineForClassFields?: boolean;
  verbatimModuleSyntax?: boolean;
  experimentalDecorators?: boolean;
  emitDecoratorMetadata?: boolean;
}

interface BabelConfig {
  presets?: unknown[];
  plugins?: unknown[];
  env?: Record<string, BabelConfig>;
  overrides?: BabelConfig[];
}

// Matchers and snapshots

interface MatcherContext {
  isNot: boolean;
  promise?: string;
  equals(a: unknown, b: unknown, testers: Function[]): boolean;
  utils: { iterableEquality: Function; subsetEquality: Function; stringify(value: unknown, depth: number, options: object): string };
}

interface MatcherResult {
  pass: boolean;
  message(): string;
  actual?: string;
  expected?: string;
}

type Matcher = (this: MatcherContext, value: unknown, ...args: unknown[]) => MatcherResult | Promise<MatcherResult>;

interface Spy {
  _isMockFunction: boolean;
  getMockName(): string;
  mock: { calls: unknown[]; results: unknown[] };
}

interface SnapshotPlugin {
  test(value: unknown): boolean;
  serialize(value: unknown, config: object, indentation: string, depth: number, seen: unknown[], print: (...args: unknown[]) => string): string;
}

interface SnapshotStyle {
  runner: string;
  currentTest(): TestNode;
  nameOf(test: TestNode, hint: string | undefined): string;
  /** What of an error a snapshot holds. */
  shownOf(error: unknown): unknown;
  print(value: unknown, plugins: SnapshotPlugin[], context: MatcherContext): string;
}

// jest

type JestSettings = Awaited<ReturnType<typeof import('internal/test/layers/jest/settings').settingsOf>>;

interface JestTransformOptions {
  tsconfig?: string | CompilerOptions;
}

interface JestConfig {
  [setting: string]: unknown;
  rootDir?: string;
  preset?: string;
  globalSetup?: string;
  globalTeardown?: string;
  projects?: (string | JestConfig)[];
  selectProjects?: string | string[];
  displayName?: string | { name: string };
  roots?: string[];
  testMatch?: string[];
  testEnvironment?: string;
  testEnvironmentOptions?: { customExportConditions?: string[] };
  testRunner?: string;
  transform?: Record<string, string | [string, JestTransformOptions]>;
  moduleNameMapper?: Record<string, string | string[]>;
  modulePaths?: string[];
  setupFiles?: string[];
  setupFilesAfterEnv?: string[];
  snapshotSerializers?: string[];
  snapshotFormat?: object;
  globals?: Exports;
  fakeTimers?: { enableGlobally?: boolean; legacyFakeTimers?: boolean };
  maxConcurrency?: number;
}

/** The state of one file's run. */
interface JestRun {
  config: JestConfig;
  packages: ReturnType<typeof import('internal/test/layers/jest/packages').jestPackages>;
  roots: string[];
  timeout: number;
  retries: number;
  hasStarted: boolean;
}

interface JestExpect {
  extend(matchers: object): void;
  getState(): { suppressedErrors: unknown[] };
  setState(state: object): void;
  extractExpectedAssertionsErrors(): { error: unknown }[];
  addSnapshotSerializer(plugin: SnapshotPlugin): void;
}

interface JestMockPackage {
  ModuleMocker: new (global: object) => Record<string, Function>;
}

type FakeTimers = Record<string, Function>;
type FakeTimersPackage = Record<'ModernFakeTimers' | 'LegacyFakeTimers' | 'JestFakeTimers', new (settings: object) => FakeTimers>;

interface PrettyFormatPackage {
  (value: unknown, options: object): string;
  format?(value: unknown, options: object): string;
  plugins: Record<string, SnapshotPlugin>;
}

// vitest

type VitestSettings = Awaited<ReturnType<typeof import('internal/test/layers/vitest/settings').settingsOf>>;
type ViteAliases = Record<string, string> | { find: string | RegExp; replacement: string }[];
type VitestProjects = (string | ViteConfig)[];

interface ViteConfig {
  extends?: boolean | string;
  root?: string;
  define?: Exports;
  plugins?: ({ name?: string } | undefined)[][];
  resolve?: { alias?: ViteAliases; extensions?: string[]; conditions?: string[]; tsconfigPaths?: boolean };
  ssr?: { resolve?: { conditions?: string[] } };
  test?: VitestOptions;
}

interface VitestOptions {
  name?: string | { label: string };
  projects?: VitestProjects;
  workspace?: VitestProjects;
  root?: string;
  dir?: string;
  environment?: string;
  browser?: boolean | { enabled?: boolean };
  alias?: ViteAliases;
  includeSource?: string[];
  globalSetup?: string | string[];
  fileParallelism?: boolean;
  threads?: boolean;
  singleThread?: boolean;
  maxWorkers?: number | string;
  poolOptions?: Record<string, { singleThread?: boolean; singleFork?: boolean }>;
  setupFiles?: string | string[];
  snapshotSerializers?: string[];
  snapshotFormat?: object;
  testNamePattern?: string | RegExp;
  sequence?: { hooks?: string; concurrent?: boolean };
  expect?: { requireAssertions?: boolean };
  env?: object;
  provide?: object;
  fakeTimers?: object;
  globals?: boolean;
  dangerouslyIgnoreUnhandledErrors?: boolean;
  passWithNoTests?: boolean;
  restoreMocks?: boolean;
  mockReset?: boolean;
  unstubEnvs?: boolean;
  unstubGlobals?: boolean;
}

type VitestHooks = Record<string, Step[] | undefined>;
type Fixtures = Record<string, { value: unknown; needs: string[]; isAuto: boolean; isShared: boolean; started?: Promise<{ value: unknown }> }>;

/** The options of a test or suite, and the marks that were chained before it. */
interface VitestMarks {
  skip?: boolean;
  only?: boolean;
  todo?: boolean;
  concurrent?: boolean;
  sequential?: boolean;
  fails?: boolean;
  timeout?: number;
  retry?: number | { count: number };
  repeats?: number;
  fixtures?: Fixtures;
  /** The fixtures that a row's function names. */
  needs?: string[];
}

interface VitestSuite {
  type: string;
  name: string;
  meta: object;
  file?: VitestFile;
  suite?: VitestSuite;
}

interface VitestFile extends VitestSuite {
  filepath: string;
}

interface VitestTask extends VitestSuite {
  id: string;
  fullTestName: string;
  result: { state: string; errors?: unknown[] };
  /** The assertions that are still under way. */
  promises?: Promise<unknown>[];
  onFinished: Function[];
  onFailed: Function[];
  context: Exports & { expect: VitestExpect; onTestFinished(fn: Function): void; onTestFailed(fn: Function): void };
}

interface VitestExpect {
  (value: unknown): unknown;
  extend(matchers: object): void;
  hasAssertions(): void;
  getState(): {
    assertionCalls: number;
    expectedAssertionsNumber?: number | null;
    expectedAssertionsNumberErrorGen(): Error;
    isExpectingAssertions?: boolean;
    isExpectingAssertionsError?: Error;
  };
}

interface Vi extends Record<'restoreAllMocks' | 'resetAllMocks' | 'clearAllMocks' | 'unstubAllEnvs' | 'unstubAllGlobals', () => void> {
  fn(implementation?: Function): Function;
  isFakeTimers(): boolean;
  advanceTimersByTime(milliseconds: number): void;
}

interface VitestPackage {
  expect: VitestExpect;
  createExpect(task: VitestTask): VitestExpect;
  vi: Vi;
}

// mocha

type MochaSettings = Awaited<ReturnType<typeof import('internal/test/layers/mocha/settings').readSettings>>;
type MochaRunnable = InstanceType<typeof import('internal/test/layers/mocha/runnable').Runnable>;

interface MochaOptions extends Record<'extension' | 'file' | 'global' | 'ignore' | 'require' | 'import' | 'loader' | 'nodeOption' | 'spec', string[]> {
  [setting: string]: unknown;
  fgrep?: string;
  invert?: boolean;
}

type MochaHooks = Partial<Record<'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll', Function | Function[]>>;

interface MochaPlugin {
  mochaHooks?: MochaHooks | (() => MochaHooks | Promise<MochaHooks>);
  mochaGlobalSetup?: Function | Function[];
  mochaGlobalTeardown?: Function | Function[];
}
