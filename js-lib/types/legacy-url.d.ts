type UrlPart = 'protocol' | 'auth' | 'host' | 'port' | 'hostname' | 'hash' | 'search' | 'pathname' | 'path' | 'href';

/** What `url.parse` gives. */
interface Url extends Record<UrlPart, string | null> {
  slashes: boolean | null;
  query: string | object | null;
  format(): string;
  parse(input: string, parseQuery?: boolean, slashesDenoteHost?: boolean): this;
  parseHost(): void;
  resolve(relative: string | Url): string;
  resolveObject(relative: string | Url): Url;
}
