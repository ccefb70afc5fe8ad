// The binding behind crypto. A function that takes a callback runs on the pool with one, and inline without.
// Parameters that are `unknown` are checked by the binding.

type PoolCallback<Result> = (error: NodeError | null, result: Result) => void;
type KeyType = 'secret' | 'public' | 'private';
/** A native key: a `KeyObject`, a `CryptoKey`, or one that has yet to be given its prototype. */
type KeyHandle = object;

type Jwk = Partial<
  Record<'kty' | 'use' | 'alg' | 'crv' | 'k' | 'n' | 'e' | 'd' | 'p' | 'q' | 'dp' | 'dq' | 'qi' | 'x' | 'y', string>
> & {
  key_ops?: string[];
  ext?: boolean;
};

/** The options with which a program names a key, or asks for one to be written. */
interface KeyOptions {
  key?: unknown;
  encoding?: string;
  format?: string;
  type?: string;
  cipher?: string | null;
  passphrase?: unknown;
  asymmetricKeyType?: string;
  namedCurve?: string;
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  context?: { byteLength: number };
  oaepHash?: string;
  oaepLabel?: unknown;
}

interface KeyRecipe {
  type: string;
  namedCurve?: string;
  paramEncoding?: string;
  modulusLength?: number;
  publicExponent?: number;
  divisorLength?: number;
  saltLength?: number;
  hashAlgorithm?: string;
  mgf1HashAlgorithm?: string;
}

interface KeyPairOptions extends Omit<KeyRecipe, 'type'> {
  hash?: string;
  mgf1Hash?: string;
  publicKeyEncoding?: KeyOptions;
  privateKeyEncoding?: KeyOptions;
}

interface SignatureLayout {
  key: KeyHandle;
  padding: number | undefined;
  saltLength: number | undefined;
  isIeee: boolean;
}

/** A hash, a cipher or a signer. */
interface CryptoStream extends Transform {
  _options?: StreamOptions;
  update(data: unknown, inputEncoding?: string): unknown;
  final(): Buffer;
}

/** These check their own arguments, and are exported as they are. */
type FinishedFunction =
  | `${'argon2' | 'pbkdf2' | 'scrypt' | 'hkdf' | 'randomFill'}${'' | 'Sync'}`
  | 'getHashes'
  | 'getCiphers'
  | 'hash'
  | 'timingSafeEqual';

interface Bindings {
  crypto: Record<FinishedFunction, (...args: unknown[]) => unknown> & {
    subtle: SubtleBinding;
    copyOf(data: unknown): Buffer;

    /** The state of a `Sign` or `Verify`. */
    newCollector(prototype: object, algorithm: unknown): CryptoStream;
    newHash(prototype: object, algorithm: unknown, options?: object): CryptoStream;
    newHmac(prototype: object, algorithm: unknown, key: unknown): CryptoStream;
    hashMethods: Record<'update' | 'digest' | 'copy', Function>;
    endHashStream(hash: object): Buffer;
    isDigest(name: string): boolean;

    randomBytes(size: number, callback?: PoolCallback<Buffer>): Buffer;
    randomUUID(options?: object): string;
    /** Undefined when the entropy needs refilling. */
    drawBelow(range: number): number | undefined;
    refillEntropy(callback?: PoolCallback<void>): void;
    checkPrime(candidate: unknown, callback?: Function): boolean;
    generatePrime(bits: number, safe: boolean, callback?: PoolCallback<ArrayBuffer>): ArrayBuffer;

    /** Undefined if the modulus is even. */
    modularPower(base: Buffer, exponent: Buffer, modulus: Buffer): Buffer | undefined;

    newCipher(prototype: object, cipher: unknown, key: unknown, iv: unknown, options?: object): CryptoStream;
    newDecipher(prototype: object, cipher: unknown, key: unknown, iv: unknown, options?: object): CryptoStream;
    cipherMethods: Record<'update' | 'final' | 'setAutoPadding' | 'setAAD' | 'getAuthTag' | 'setAuthTag', Function>;
    cipherInfo(nameOrNid: string, ivLength?: number): { keyLength: number } | undefined;

    secretKey(bytes: unknown): KeyHandle;
    /** PEM has no `type`. */
    parseKey(data: unknown, type?: string, passphrase?: unknown, needsPrivate?: boolean): KeyHandle;
    parseJwk(jwk: Jwk, needsPrivate: boolean): KeyHandle;
    /** A bare point or scalar on a curve, which is named as in a JSON Web Key or by OpenSSL. */
    parseRaw(curve: string | undefined, data: unknown, isPrivate: boolean): KeyHandle;
    publicHalf(key: KeyHandle): KeyHandle;
    /** A new handle of the same key. */
    handleOf(key: KeyHandle): KeyHandle;
    cryptoKey(key: KeyHandle, prototype: object, slots: KeySlots, summary: string): CryptoKey;
    slotsOf(value: unknown): KeySlots | undefined;
    exportKey(key: KeyHandle, type?: string, asPem?: boolean, cipher?: string | null, passphrase?: unknown): Buffer;
    exportJwk(key: KeyHandle): Jwk;
    keyType(key: KeyHandle): KeyType;
    keyAlgorithm(key: KeyHandle): string;
    keyDetails(key: KeyHandle): { modulusLength?: number; publicExponent?: string | bigint; namedCurve?: string };
    holdSameKey(left: KeyHandle, right: unknown): boolean;
    generatePair(recipe: KeyRecipe, callback?: PoolCallback<KeyHandle[]>): KeyHandle[];

    /** `source` is the name of a digest, or a `Sign` or `Verify`, which also stands for the data. */
    sign(source: unknown, data: unknown, layout: SignatureLayout, callback?: Function): Buffer;
    verify(
      source: unknown,
      data: unknown,
      layout: SignatureLayout,
      callback: Function | undefined,
      signature: unknown,
    ): boolean;
    rsaTransform(
      operation: string,
      key: KeyHandle,
      padding: number,
      hash: string,
      label: unknown,
      data: unknown,
    ): Buffer;
    agree(privateKey: KeyHandle, publicKey: KeyHandle, callback?: Function): Buffer;
    getCurves(): string[];
    /** Undefined if the scalar or point is not valid. */
    curveStep(curve: string, step: string, first?: unknown, second?: unknown): Buffer | undefined;
  };
}

interface LazyFiles {
  'internal/crypto/finite_field': typeof import('internal/crypto/finite_field');
  'internal/crypto/small': typeof import('internal/crypto/small');
  'internal/crypto/subtle/methods': typeof import('internal/crypto/subtle/methods');
}

interface Kinds {
  KeyObject: { equals(other: unknown): boolean };
  CryptoKey: CryptoKey;
}
