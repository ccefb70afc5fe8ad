interface Bindings {
  fs: {
    /** The native part of what `require('fs')` gives. */
    publicModule: Record<string, any>;
    /** The native part of what `require('fs/promises')` gives. */
    promises: Record<string, any>;
    /** Every operation in one form, under its plain name. `handle` is the promise form for descriptors. */
    operations(form: 'sync' | 'promise' | 'handle'): Record<string, (...args: any[]) => any>;
    /** Checks a path, and turns a URL into a string. */
    toPath(value: unknown, name?: string): string | Buffer;
    /** Checks options or the name of an encoding, and gives a copy that has the inherited options too. */
    toOptions(value: unknown): Record<string, any>;
    emptyStats(bigint: boolean): Record<string, any>;
    watch(path: string | Buffer, options: unknown, owner: object, listener: WatchListener): NativeWatcher;
  };
}

/** `isSelf` says that the event is about the watched path, not something in it. */
type WatchListener = (type: string, name: any, isSelf: boolean) => void;

interface NativeWatcher {
  close(): void;
  setReferenced(isReferenced: boolean): void;
}

interface RegExpConstructor {
  escape(text: string): string;
}
