// The types of `tls` and its binding.

declare namespace Tls {
  type Bytes = string | ArrayBufferView;
  type SecureContext = { context: Context };

  /** The options of a secure context, which a server also shows as its properties. */
  interface Material {
    allowPartialTrustChain?: boolean;
    ca?: Bytes | Bytes[];
    cert?: Bytes | Bytes[];
    certificateCompression?: string[];
    ciphers?: string | null;
    clientCertEngine?: unknown;
    crl?: Bytes | Bytes[];
    dhparam?: unknown;
    ecdhCurve?: string;
    honorCipherOrder?: boolean;
    key?: Bytes | (Bytes | { pem: Bytes; passphrase?: string })[];
    maxVersion?: string | null;
    minVersion?: string | null;
    passphrase?: string;
    pfx?: Bytes | (Bytes | { buf: Bytes; passphrase?: string })[];
    privateKeyEngine?: unknown;
    privateKeyIdentifier?: unknown;
    secureOptions?: number;
    secureProtocol?: string;
    sessionIdContext?: string;
    sessionTimeout?: number;
    sigalgs?: string | null;
    ticketKeys?: unknown;
  }

  interface Options extends Material, Net.ConnectOptions, Net.ServerOptions {
    ALPNCallback?(offer: { servername: string | false | null; protocols: string[] }): string | undefined;
    ALPNProtocols?: string[] | ArrayBufferView;
    SNICallback?(servername: string, callback: (error: Error | null, context?: SecureContext | Context) => void): void;
    checkServerIdentity?(host: string, cert: Certificate): NodeError | undefined;
    credentials?: SecureContext;
    enableTrace?: boolean;
    handshakeTimeout?: number;
    isServer?: boolean;
    minDHSize?: number;
    pskCallback?: unknown;
    pskIdentityHint?: unknown;
    rejectUnauthorized?: boolean;
    requestCert?: boolean;
    requestOCSP?: boolean;
    secureContext?: SecureContext;
    server?: Server;
    servername?: string;
    session?: Buffer | string | null;
    socket?: Net.Socket;
  }

  /** What `getPeerCertificate` returns. */
  interface Certificate {
    subject?: Record<string, string | string[]>;
    subjectaltname?: string;
    issuerCertificate?: Certificate;
    raw?: Buffer;
  }

  /** A client's hello. */
  interface Hello {
    servername: string | false;
    protocols?: Buffer[];
    /** The session that the client would resume, unless it brings a ticket for that. */
    sessionId?: Buffer;
    wantsOcsp: boolean;
  }

  interface Socket extends Net.Socket {
    alpnProtocol: string | false | null;
    authorizationError: string | null;
    authorized: boolean;
    encrypted: boolean;
    secureConnecting: boolean;
    server: Server | null;
    servername: string | false | null;
    ssl: Session | null;
    disableRenegotiation(): void;
    enableTrace(): void;
    exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer;
    getCertificate(): Certificate | null;
    getCipher(): object | null | undefined;
    getEphemeralKeyInfo(): object | null;
    getFinished(): Buffer | null | undefined;
    getPeerCertificate(detailed?: boolean): Certificate | null;
    getPeerFinished(): Buffer | null | undefined;
    getPeerX509Certificate(): object | undefined;
    getProtocol(): string | null;
    getSession(): Buffer | null | undefined;
    getSharedSigalgs(): string[] | null;
    getTLSTicket(): null | undefined;
    getX509Certificate(): object | undefined;
    isSessionReused(): boolean | null;
    renegotiate(options: object, callback?: Done): boolean | undefined;
    setKeyCert(context: SecureContext | Options): void;
    setMaxSendFragment(size: number): boolean;
    setServername(name: string): void;
    setSession(session: Buffer | string): void;

    /**
     * Set by `connect` and by a server: decides whether the peer is acceptable, and gives a function that announces it.
     * It destroys the socket and gives nothing if the peer is not.
     */
    _admit?(ssl: Session): (() => unknown) | undefined;
    _context: Context;
    _controlReleased: boolean;
    /** The context whose certificate is presented, if the name that the client asked for has changed it. */
    _identity?: Context;
    _rejectUnauthorized: boolean;
    _requestCert: boolean;
    _secureEstablished: boolean;
    _tlsOptions: Options;
    /** How many new sessions the program has yet to store. The handshake does not end before it has. */
    _unstoredSessions: number;
    _closeLower(done: () => void): void;
    _destroySSL(): void;
    _onEstablished(): void;
    _onFailure(cause: Error): void;
    _onHello(hello: Hello): void;
    _onNewSession(id: Buffer, session: Buffer): void;
    _onSecret(line: Buffer): void;
    _onTicket(): void;
    _releaseControl(): void;
    _start(): void;
    _wrapHandle(): never;
    /** `lower` is a stream's handle, or an adapter. Gives the handle for this socket. */
    _startSession(lower: object, ownsLower: boolean): Net.Stream;
  }

  interface Server extends Net.Server, Material {
    ALPNCallback: Options['ALPNCallback'];
    ALPNProtocols?: Buffer;
    rejectUnauthorized: boolean;
    requestCert: boolean;
    addContext(servername: string, context: SecureContext | Options): void;
    getTicketKeys(): Buffer;
    setSecureContext(options: Options): void;
    setTicketKeys(keys: ArrayBufferView): void;
    _SNICallback: Options['SNICallback'];
    _contexts: [RegExp, Context][];
    _handshakeTimeout: number;
    _sharedCreds: SecureContext;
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
    getCertificate(): Buffer | null;
    getIssuer(): Buffer | null;
    isUsable: boolean;
    issuesTickets: boolean;
    ticketKeys?: Buffer;
    sessionTimeout: number;
  }

  /** A key as PEM, or a PKCS #12 file. */
  type Sealed = { data: ArrayBufferView; passphrase: string };

  interface ContextOptions {
    keys: Sealed[];
    bundles: Sealed[];
    certs: ArrayBufferView[];
    /** Absent for the default roots. */
    ca?: ArrayBufferView[];
    crls: ArrayBufferView[];
    suites: number[];
    groups: number[];
    schemes?: number[];
    honorCipherOrder: boolean;
    allowPartialTrustChain: boolean;
    securityLevel: number;
  }

  interface Session {
    /** The stream that the TLSSocket uses. */
    handle: Net.Stream;
    hasStarted?: boolean;
    connect(options: {
      secureContext: Context;
      servername: string;
      protocols: Uint8Array[];
      session?: ArrayBufferView;
      requiresTrust: boolean;
    }): void;
    accept(options: {
      secureContext: Context;
      identity: Context;
      protocols: Uint8Array[];
      requestCert: boolean;
      requireCert: boolean;
      requiresTrust: boolean;
      ocspResponse?: ArrayBufferView;
      storesSessions: boolean;
      session?: ArrayBufferView;
      ticketKeys?: Uint8Array;
      sessionTimeout: number;
    }): void;
    /** Takes the peer's bytes, or nothing at their end. */
    receive(records?: Uint8Array): void;
    /** Lets the program's data flow, unless the peer had to be trusted and is not. */
    open(): void;
    limitFragments(size: number): void;
    isTls12(): boolean;
    suite(): number | undefined;
    group(): number | undefined;
    protocol(): string | undefined;
    finished(ofServer: boolean): Buffer | undefined;
    ocspResponse(): Buffer | undefined;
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
    key: {
      bytes?: string;
      bits?: number;
      modulus?: string;
      exponent?: string;
      asn1Curve?: string;
      nistCurve?: string | null;
    };
    spki: string;
    validFrom: string;
    validTo: string;
    fingerprint: string;
    fingerprint256: string;
    fingerprint512: string;
    extendedKeyUsage: string[] | null;
    signatureAlgorithmOid: string;
    serialNumber: string;
  }
}

interface Bindings {
  tls: {
    contextPrototype: object;
    createContext(prototype: object, options: Tls.ContextOptions): Tls.Context;
    isContext(value: unknown): value is Tls.Context;
    createSession(socket: Tls.Socket, isServer: boolean, lower: object, ownsLower: boolean): Tls.Session;
    newTicketKeys(): Buffer;
    sslError(number: number, reason: string): NodeError;

    bundledRoots(): Buffer[];
    setDefaultRoots(includesBundled: boolean, others: Buffer[]): void;
    launchVariable(name: string): string | undefined;
    readCertificates(pem: ArrayBufferView, isLenient?: boolean): Buffer[];
    toPem(der: Buffer): string;
    describe(der: Buffer): Tls.Details;
    isIssuedBy(subject: Buffer, issuer: Buffer): boolean;
    isSignedBy(subject: Buffer, spki: Buffer): boolean;
  };
}
