/* exported easePagePolicy */

/**
 * For a browser that holds an isolated world to its page's policy. It frees the script of Trusted Types where
 * the page allows that, and reports what else the policy stops, since a script may swallow the error.
 * @param {string} headers The page's Content-Security-Policy headers, with commas between them.
 * @param {(directive: string) => void} report
 */
function easePagePolicy(headers, report) {
  const tags = [...document.querySelectorAll('meta[http-equiv=content-security-policy i]')].map((tag) => tag.getAttribute('content'));
  const directives = [headers, ...tags].join(';').split(/[;,]/).map((directive) => directive.trim().split(/\s+/));
  const named = (/** @type {string} */ wanted) => directives.filter(([name]) => name.toLowerCase() === wanted);

  // Each world has its own default policy, so the page gains nothing. A name that the page forbids would be reported to its site.
  if (named('require-trusted-types-for').length > 0 && named('trusted-types').every((names) => names.includes('default') || names.includes('*'))) {
    const keep = (/** @type {string} */ text) => text;
    try {
      Reflect.get(globalThis, 'trustedTypes').createPolicy('default', { createHTML: keep, createScript: keep, createScriptURL: keep });
    } catch {
      // A policy that was not seen above forbids it. The script's own error will say so.
    }
  }

  const reported = new Set();
  addEventListener('securitypolicyviolation', ({ isTrusted, disposition, effectiveDirective, sourceFile, lineNumber }) => {
    const fromScript = sourceFile === '' && lineNumber > 0; // the page's code has an address, and ours only a name
    if (!isTrusted || disposition !== 'enforce' || !fromScript || reported.has(effectiveDirective)) return;
    reported.add(effectiveDirective);
    report(effectiveDirective);
  }, true);
}
