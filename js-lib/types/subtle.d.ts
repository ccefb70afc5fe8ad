// Web Crypto: its keys, the description of each algorithm, and the jobs that run on the pool.

type BufferSource = ArrayBuffer | ArrayBufferView;
type KeyUsage = 'encrypt' | 'decrypt' | 'sign' | 'verify' | 'deriveKey' | 'deriveBits' | 'wrapKey' | 'unwrapKey';
/** Verifying, decrypting and unwrapping take the parameters of their opposites. */
type Operation = 'encrypt' | 'sign' | 'generateKey' | 'importKey' | 'deriveBits' | 'wrapKey' | 'keyLength';
type Converter<T> = (value: unknown, place: string) => T;
type CryptoKey = InstanceType<typeof import('internal/crypto/subtle/key').CryptoKey>;

interface Named {
  name: string;
}

interface HashSizes {
  digest: number;
  block?: number;
}

/** Checked parameters. One holds only the members that the dictionary of its algorithm and operation names. */
interface Algorithm extends Named {
  hash: Named;
  length?: number;
  iv: BufferSource;
  counter: BufferSource;
  tagLength?: number;
  salt: BufferSource;
  info: BufferSource;
  iterations: number;
  nonce: BufferSource;
  parallelism: number;
  memory: number;
  passes: number;
  version?: number;
  modulusLength: number;
  publicExponent: Uint8Array;
  saltLength?: number;
  label?: BufferSource;
  context?: BufferSource;
  namedCurve: string;
  public: CryptoKey;
}

type KeyAlgorithm = Named &
  Partial<Pick<Algorithm, 'hash' | 'length' | 'modulusLength' | 'publicExponent' | 'namedCurve'>>;

interface KeySlots {
  type: KeyType;
  algorithm: KeyAlgorithm;
  extractable: boolean;
  usages: KeyUsage[];
  shownAlgorithm?: KeyAlgorithm;
  shownUsages?: KeyUsage[];
}

interface ParameterSet {
  read: Converter<object>;
  check?(algorithm: Algorithm): void;
}

/** One algorithm. */
interface Scheme {
  usages: Partial<Record<KeyType, KeyUsage[]>>;
  /** Its secret keys have no format `raw`, only `raw-secret`. */
  isRecent?: boolean;
  /** The operations that it has. */
  parameters: Partial<Record<Operation, ParameterSet>>;
  /** Without this its keys cannot be exported. Any of `algs` may be imported, and the first is exported. */
  jwk?: { kty: string; use: 'sig' | 'enc'; algs(algorithm: KeyAlgorithm): string[]; omitsAlg?: boolean };
  /** A key's `algorithm`. It throws if the key does not fit. */
  describe(algorithm: Algorithm, handle: KeyHandle): KeyAlgorithm;
  /** The bits of a new secret key. */
  keyLength?(algorithm: Algorithm): number | undefined;
  /** How to generate a pair. */
  recipe?(algorithm: Algorithm): KeyRecipe;
  curve?(algorithm: Algorithm): string;
  encipher?(call: SubtleCall, algorithm: Algorithm, key: CryptoKey, encrypts: boolean, data: BufferSource): void;
  /** Throws if so many bits cannot be derived. */
  checkBits?(algorithm: Algorithm, bits: number | undefined): void;
  derive?(call: SubtleCall, algorithm: Algorithm, key: CryptoKey, bits: number | undefined): void;
}

interface SubtleCall<Result = ArrayBuffer> {
  method: string;
  done: PoolCallback<Result>;
}

interface SubtleSigning {
  key: CryptoKey;
  hash: Named | undefined;
  saltLength: number | undefined;
}

interface SubtleBinding {
  digest(call: SubtleCall, hash: Named, data: BufferSource): void;
  sign(call: SubtleCall, signing: SubtleSigning, data: BufferSource): void;
  verify(call: SubtleCall<boolean>, signing: SubtleSigning, data: BufferSource, signature: BufferSource): void;
  encipher(call: SubtleCall, key: CryptoKey, algorithm: Algorithm, encrypts: boolean, data: BufferSource): void;
  oaep(
    call: SubtleCall,
    key: CryptoKey,
    hash: Named | undefined,
    label: BufferSource | undefined,
    data: BufferSource,
  ): void;
  derive(call: SubtleCall, key: CryptoKey, algorithm: Algorithm, bytes: number): void;
  argon2(call: SubtleCall, key: CryptoKey, algorithm: Algorithm, bytes: number): void;
  agree(call: SubtleCall, own: CryptoKey, peer: CryptoKey): void;
  random(call: SubtleCall, bytes: number): void;
  generatePair(call: SubtleCall<KeyHandle[]>, recipe: KeyRecipe): void;
}
