/** The real `eval`, which the runner passes to the shim. */
declare const evaluate: (source: string) => any;
