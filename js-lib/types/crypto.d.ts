// The binding behind crypto. A function that takes a callback runs on the pool with one, and inline without.

type PoolCallback = Function | ((error: any, result: any) => void);
type SignatureArguments = [
  algorithmOrStream: string | object | null,
  data: unknown,
  key: object,
  padding: number | undefined,
  saltLength: number | undefined,
  isP1363: boolean,
];
/** These check their own arguments, and are exported as they are. */
type FinishedFunction =
  | `pbkdf2${'' | 'Sync'}`
  | `scrypt${'' | 'Sync'}`
  | `hkdf${'' | 'Sync'}`
  | `random${'Bytes' | 'Fill' | 'FillSync' | 'UUID'}`
  | `get${'Hashes' | 'Ciphers' | 'Curves'}`
  | 'hash'
  | 'timingSafeEqual';

interface Bindings {
  crypto: Record<FinishedFunction, (...args: any[]) => any> & {
    newHash(prototype: object, algorithm: string, options?: object): any;
    newHmac(prototype: object, algorithm: string, key: unknown): any;
    hashMethods: Record<'update' | 'digest' | 'copy', Function>;
    endHashStream(hash: object): Buffer;
    digestOnPool(algorithm: string, data: unknown, callback: PoolCallback): void;
    isDigest(name: string): boolean;

    /** Undefined when the entropy needs refilling. */
    drawBelow(range: number): number | undefined;
    refillEntropy(callback?: PoolCallback): void;
    checkPrime(candidate: unknown, callback?: PoolCallback): boolean;
    generatePrime(bits: number, safe: boolean, callback?: PoolCallback): ArrayBuffer;

    newCipher(prototype: object, cipher: string, key: unknown, iv: unknown, options?: object): any;
    newDecipher(prototype: object, cipher: string, key: unknown, iv: unknown, options?: object): any;
    cipherMethods: Record<'update' | 'final' | 'setAutoPadding' | 'setAAD' | 'getAuthTag' | 'setAuthTag', Function>;
    cipherInfo(nameOrNid: string, ivLength?: number): Record<string, any> | undefined;

    secretKey(bytes: unknown): object;
    /** PEM has no `type`. */
    parseKey(data: unknown, type?: string, passphrase?: unknown, needsPrivate?: boolean): object;
    parseJwk(jwk: object, needsPrivate: boolean): object;
    publicHalf(key: object): object;
    exportKey(key: object, type?: string, asPem?: boolean, cipher?: string, passphrase?: unknown): any;
    exportJwk(key: object): object;
    keyType(key: object): 'secret' | 'public' | 'private';
    keyAlgorithm(key: object): string;
    keyDetails(key: object): Record<string, any>;
    holdSameKey(left: object, right: object): boolean;
    generatePair(recipe: object, callback?: PoolCallback): object[];

    sign(...args: [...SignatureArguments, callback?: PoolCallback]): any;
    verify(...args: [...SignatureArguments, callback: PoolCallback | undefined, signature: unknown]): boolean;
    rsaTransform(operation: string, key: object, padding: number, hash: string, label: unknown, data: unknown): Buffer;
    agree(privateKey: object, publicKey: object, callback?: PoolCallback): Buffer;
    /** Undefined if the scalar or point is not valid. */
    curveStep(curve: string, step: string, first?: unknown, second?: unknown): Buffer | undefined;
  };
}
