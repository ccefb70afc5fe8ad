type FilePath = string | Buffer;

interface FileKind {
  isBlockDevice(): boolean;
  isCharacterDevice(): boolean;
  isDirectory(): boolean;
  isFIFO(): boolean;
  isFile(): boolean;
  isSocket(): boolean;
  isSymbolicLink(): boolean;
}

type StatsField = 'dev' | 'ino' | 'mode' | 'uid' | 'gid' | 'size' | `${'a' | 'm' | 'c' | 'birth'}timeMs`;

/** With `bigint`, the fields are BigInts, which js-lib only compares. */
interface Stats extends FileKind, Record<StatsField, number> {
  atime: Date;
  mtime: Date;
}

interface Dirent<Name = string> extends FileKind {
  name: Name;
  parentPath: FilePath;
}

/** The sync form of each native operation that js-lib uses. They all check their own arguments. */
interface FileCalls
  extends Record<'appendFile' | 'chmod' | 'close' | 'closedir' | 'copyFile' | 'fchmod' | 'fchown', FileCall>,
    Record<'fdatasync' | 'fsync' | 'ftruncate' | 'futimes' | 'mkdir' | 'rm' | 'rmdir' | 'symlink', FileCall>,
    Record<'unlink' | 'utimes' | 'writeFile', FileCall>,
    Record<'read' | 'readv' | 'write' | 'writev' | 'open', FileCall<number>>,
    Record<'fstat' | 'lstat' | 'stat', FileCall<Stats>>,
    Record<'mkdtemp' | 'readlink' | 'realpath', FileCall<string>> {
  exists: FileCall<boolean>;
  opendir: FileCall<object>;
  readdir: FileCall<Dirent[]>;
  readEntries: FileCall<Dirent[]>;
  readFile: FileCall<Buffer>;
}
type FileCall<Result = void> = (...args: unknown[]) => Result;

type PromisedFileCalls = { [Name in keyof FileCalls]: FileCall<Promise<PromisedResult<Name>>> };
type PromisedResult<Name extends keyof FileCalls> = Name extends `read${'' | 'v'}`
  ? { bytesRead: number }
  : Name extends `write${'' | 'v'}`
    ? { bytesWritten: number }
    : ReturnType<FileCalls[Name]>;

/** The operations in the form that a generator of `internal/fs/forms` is being run in. */
type FileIo = FileCalls | PromisedFileCalls;
/** Each `yield` gives the result of the operation that was yielded, whose type the generator states. */
type FileSteps<Result = void> = Generator<unknown, Result, any>;

type SyncFileCalls = { [Name in keyof FileCalls as `${Name}Sync`]: FileCalls[Name] };

interface FsModule extends Record<keyof FileCalls, FileCall>, Omit<SyncFileCalls, 'readFileSync' | 'readdirSync'> {
  constants: Record<string, number>;
  createReadStream(path: unknown, options?: object): FileReadStream;
  createWriteStream(path: unknown, options?: object): FileWriteStream;
  globSync(patterns: string | string[], options?: object): string[];
  readdirSync(path: unknown): string[];
  readdirSync(path: unknown, options: { withFileTypes: true }): Dirent[];
  readFileSync(path: unknown): Buffer;
  readFileSync(path: unknown, encoding: string): string;
  Dirent: new (name: string, kind: number, parentPath: string) => Dirent;
  ReadStream: Class<FileReadStream, [path: unknown, options?: unknown]>;
  WriteStream: Class<FileWriteStream, [path: unknown, options?: unknown]>;
}

/** The options that `toOptions` has checked. */
interface FileOptions {
  encoding?: string | null;
  signal?: AbortSignal;
}

interface Bindings {
  fs: {
    /** What `require('fs')` gives. */
    publicModule: FsModule;
    /** The native part of what `require('fs/promises')` gives. */
    promises: PromisedFileCalls;
    /** Every operation in one form, under its plain name. `handle` is the promise form for descriptors. */
    operations(form: 'sync'): FileCalls;
    operations(form: 'promise' | 'handle'): PromisedFileCalls;
    /** Checks a path, and turns a URL into a string. */
    toPath(value: unknown, name?: string): FilePath;
    /** Checks options or the name of an encoding, and gives a copy that has the inherited options too. */
    toOptions<Others = {}>(value: unknown): FileOptions & Others;
    emptyStats(bigint: boolean): Stats;
    watch(path: FilePath, options: unknown, owner: object, listener: WatchListener): NativeWatcher;
  };
}

/** `isSelf` says that the event is about the watched path, not something in it. */
type WatchListener = (type: string, name: FilePath, isSelf: boolean) => void;

interface NativeWatcher {
  close(): void;
  setReferenced(isReferenced: boolean): void;
}

type Counted = (error: NodeError | null, count: number) => void;

/** What a file stream calls. Its constructor checks for those that it needs. */
interface StreamCalls {
  open(path: unknown, flags: unknown, mode: unknown, callback: Counted): void;
  read(fd: unknown, buffer: Buffer, offset: number, length: number, position: unknown, callback: Counted): void;
  write(fd: unknown, buffer: Buffer, offset: number, length: number, position: unknown, callback: Counted): void;
  writev(fd: unknown, buffers: Buffer[], position: unknown, callback: Counted): void;
  fsync(fd: number, callback: Done): void;
  close(fd: number, callback: Done): void;
}

interface FileStreamOptions extends StreamOptions {
  autoClose?: boolean;
  end?: number;
  fd?: unknown;
  flags?: unknown;
  flush?: unknown;
  fs?: StreamCalls;
  mode?: unknown;
  start?: number;
}

/** What a file stream keeps out of the program's sight. */
interface FileStreamState {
  calls: StreamCalls;
  /** Whether a read or write is under way. */
  isBusy: boolean;
  /** What is left of `_destroy`, while it waits for that read or write. */
  afterwards?: Done;
}

interface FileStream extends Destroyable, Record<typeof import('internal/fs/stream-state'), FileStreamState> {
  autoClose: boolean;
  fd: number | null;
  flags?: unknown;
  flush?: boolean;
  mode?: unknown;
  path?: FilePath;
  readonly pending: boolean;
  pos: number | undefined;
  start: number | undefined;
  close(callback?: Function): void;
  open(): void;
}

interface FileReadStream extends FileStream, Readable {
  bytesRead: number;
  end: number;
}

interface FileWriteStream extends FileStream, Writable {
  bytesWritten: number;
  destroySoon(): this;
  _write(chunk: Buffer, encoding: string, callback: Done): void;
  _writev?(chunks: QueuedWrite<Buffer>[], callback: Done): void;
}

interface RegExpConstructor {
  escape(text: string): string;
}
