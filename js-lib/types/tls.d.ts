// The types of `tls` and its binding.

declare namespace Tls {
  type Options = Http.Open;
  /** What `getPeerCertificate` returns. */
  type Certificate = Http.Open;

  interface Socket extends Http.Socket {
    ssl?: Session | null;
  }

  interface Suite {
    name: string;
    /** Only for TLS 1.2, where OpenSSL has names of its own. */
    standardName?: string;
    number: number;
  }

  /** `secureContext.context`. The library keeps a server's ticket settings on it. */
  interface Context {
    addCACert(pem: string | ArrayBufferView): void;
    isUsable: boolean;
    issuesTickets: boolean;
    ticketKeys?: Buffer;
    sessionTimeout: number;
  }

  interface ContextOptions {
    keys: { pem: ArrayBufferView; passphrase: ArrayBufferView }[];
    certs: ArrayBufferView[];
    /** Absent for the default roots. */
    ca?: ArrayBufferView[];
    crls: ArrayBufferView[];
    suites: number[];
    groups: number[];
    schemes?: number[];
    honorCipherOrder: boolean;
    allowPartialTrustChain: boolean;
    allowWeak: boolean;
  }

  interface Session {
    /** The stream that the TLSSocket uses. */
    handle: object;
    hasStarted?: boolean;
    connect(options: {
      secureContext: Context;
      servername: string;
      protocols: Uint8Array[];
      session?: Uint8Array;
    }): void;
    accept(options: {
      secureContext: Context;
      identity: Context;
      protocols: Uint8Array[];
      requestCert: boolean;
      requireCert: boolean;
      ticketKeys?: Uint8Array;
      sessionTimeout: number;
    }): void;
    /** Takes the peer's bytes, or nothing at their end. */
    receive(records?: Uint8Array): void;
    /** Lets the program's data flow. */
    open(): void;
    limitFragments(size: number): void;
    version(): string | null;
    suite(): number | null;
    group(): number | null;
    protocol(): string | null;
    sharedSchemes(): number[];
    isResumed(): boolean;
    save(): Buffer | undefined;
    ownCertificate(): Buffer | undefined;
    peerCertificates(asChain: boolean): Buffer[];
    verifyError(): NodeError | null;
    exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer;
  }

  type Pairs = [string, string][];

  /** A certificate's contents, with bytes as hex. */
  interface Details {
    subject: Pairs;
    issuer: Pairs;
    altNames: Pairs | null;
    infoAccess: Pairs | null;
    ca: boolean;
    key: { bytes?: string; bits?: number; modulus?: string; exponent?: string; asn1Curve?: string; nistCurve?: string };
    spki: string;
    validFrom: string;
    validTo: string;
    fingerprint: string;
    fingerprint256: string;
    fingerprint512: string;
    extendedKeyUsage: string[] | null;
    serialNumber: string;
  }
}

interface Bindings {
  tls: {
    contextPrototype: object;
    createContext(prototype: object, options: Tls.ContextOptions): Tls.Context;
    isContext(value: unknown): boolean;
    createSession(socket: Tls.Socket, isServer: boolean, lower: object, ownsLower: boolean): Tls.Session;
    newTicketKeys(): Buffer;
    sslError(number: number, reason: string): NodeError;

    bundledRoots(): Buffer[];
    setDefaultRoots(includesBundled: boolean, others: Buffer[]): void;
    readCertificates(pem: ArrayBufferView): Buffer[];
    toPem(der: Buffer): string;
    describe(der: Buffer): Tls.Details;
    isIssuedBy(subject: Buffer, issuer: Buffer): boolean;
    isSignedBy(subject: Buffer, spki: Buffer): boolean;
  };
}
