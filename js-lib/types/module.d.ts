// The loader's binding, and what passes through loader hooks.

type HookSource = string | ArrayBufferLike | ArrayBufferView;

interface HookContext {
  conditions?: string[];
  importAttributes?: Record<string, string>;
  parentURL?: string;
  format?: string | null;
}

interface HookResult {
  __proto__?: null;
  url?: string;
  responseURL?: string;
  format?: string | null;
  importAttributes?: Record<string, string>;
  source?: HookSource | null;
  shortCircuit?: boolean;
  importAssertions?: Record<string, string>;
}

type HookStep = (subject: string, context?: HookContext) => HookResult | Promise<HookResult>;
type Hook = (subject: string, context: HookContext, next: HookStep) => HookResult | Promise<HookResult>;

interface Hooks {
  resolve?: Hook;
  load?: Hook;
  initialize?(data: unknown): unknown;
}

interface Registration {
  hooks: Hooks;
  /** The module that they came from, if `module.register` loaded them. */
  url?: string;
}

interface RegisterOptions {
  parentURL?: string | URL;
  data?: unknown;
  transferList?: object[];
}

interface HooksThread {
  resolve(specifier: string, context: HookContext): HookResult | Promise<HookResult>;
  load(url: string, context: HookContext): HookResult | Promise<HookResult>;
  register(specifier: string, parentURL: string, data: unknown): Promise<HookResult>;
}

type HooksAnswer = { result: HookResult } | { error: ReturnType<typeof import('internal/worker/errors').describe> } | { exitCode: number };

/** Answers an `import()` in the loader's place. */
type ImportDelegate = (specifier: string, attributes: Record<string, string>, isSource: boolean, parentURL: string) => Promise<unknown>;

interface SourceMapEntry {
  generatedLine: number;
  generatedColumn: number;
  originalSource?: string;
  originalLine: number;
  originalColumn: number;
  name?: string;
}

interface Bindings {
  module: {
    Module: Function & {
      createRequire(from: string): (id: string) => unknown;
      isBuiltin(name: string): boolean;
      _nodeModulePaths(from: string): string[];
      _extensions: Record<string, (module: FileModule, file: string) => void>;
    };
    absolutePath(path: string): string;
    toJavaScript(text: string, name: string, transforms: boolean, wantsMap: boolean): string;
    toFunction(text: string, name: string, parameters: string[], dialect: Dialect): { code: string; isModule: boolean };
    requestedModules(text: string, name: string): string[];

    /** The whole graph has been read when it returns. */
    importModule: ImportDelegate;
    /** Sets who answers every `import()`, and returns who did. */
    delegateImports(delegate: ImportDelegate): ImportDelegate | undefined;
    /** Makes this thread ignore `--import` and `--experimental-loader`. */
    skipImportFlags(): void;
    warnOfExperiment(feature: string): void;

    parseSourceMap(payload: object): { find(line: number, column: number): SourceMapEntry };
    findSourceMap<T>(name: string, make: (payload: object, lineLengths: number[]) => T): T | undefined;
    mapsSources(): boolean;
    mapsPackages(): boolean;
    setSourceMaps(isEnabled: boolean, coversPackages: boolean): void;

    setHooked(forImports: boolean, forRequires: boolean): void;
    usualConditions(kind: 'import' | 'require'): string[];
    resolveFilename(request: string, parent: unknown, isMain: boolean, options: unknown, conditions?: string[]): string;
    resolveUrl(specifier: string, parent: string, conditions?: string[]): string;
    declaredFormat(url: string): string | undefined;
    detectFormat(text: string, url: string, hasTypes: boolean): string;
    readSource(url: string): Buffer;
    checkAttributes(attributes: Record<string, string>, format: string, url: string): void;
  };
}

interface LazyFiles {
  'internal/module/hooks': typeof import('internal/module/hooks');
  'internal/module/register': typeof import('internal/module/register');
  'internal/module/source-map': typeof import('internal/module/source-map');
}

interface Bindings {
  punycode: { encode(label: string): string | undefined; decode(label: string): string | undefined };
}

/** How a test runner's compiler treats a file. `runtime/transpile/src/function` describes each member. */
interface Dialect {
  isAsync?: boolean;
  isTsc?: boolean;
  keepsImports?: boolean;
  assignsFields?: boolean;
  hasDecorators?: boolean;
  hasMetadata?: boolean;
}
