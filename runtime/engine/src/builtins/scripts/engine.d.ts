/** What each script is given. */
declare const engine: { exports: object };
