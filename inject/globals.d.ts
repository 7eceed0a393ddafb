/** The real `eval`, which the runner passes to the shim. */
declare const evaluate: (source: string) => any;

/** The locator engine, from vendor/ivya.min.js. */
declare const ivya: any;
