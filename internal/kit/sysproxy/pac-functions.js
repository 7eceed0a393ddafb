// The functions that a PAC file may call, besides those of pac_functions.go.
(() => {
  const scope = /** @type {Record<string, (host?: string) => string>} */ (/** @type {unknown} */ (globalThis));
  const DAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
  const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];

  const isIPv4 = (/** @type {string} */ text) => /^\d+\.\d+\.\d+\.\d+$/.test(text);
  const firstIPv4 = (/** @type {string} */ list) => list.split(';').find(isIPv4) ?? null;
  const dnsResolve = (/** @type {string} */ host) => firstIPv4(scope.dnsResolveEx(host));
  const toNumber = (/** @type {string} */ address) => address.split('.').reduce((sum, part) => (sum << 8) | Number(part), 0);

  /**
   * A range whose end is before its start wraps around, as FRI to MON does.
   * @param {number} value
   * @param {number} from
   * @param {number} to
   */
  const within = (value, from, to) => (from <= to ? from <= value && value <= to : value >= from || value <= to);

  /**
   * Splits the arguments of a time function into its two bounds. The clock's UTC fields are those of the zone asked for.
   * @param {(string | number)[]} args
   */
  function readRange(args) {
    const gmt = args[args.length - 1] === 'GMT', bounds = gmt ? args.slice(0, -1) : args, half = Math.ceil(bounds.length / 2);
    const clock = new Date(Date.now() - (gmt ? 0 : new Date().getTimezoneOffset() * 60000));
    return { clock, from: bounds.slice(0, half), to: bounds.slice(-half) };
  }

  /** @param {(string | number)[]} args */
  function weekdayRange(...args) {
    const { clock, from, to } = readRange(args);
    return within(clock.getUTCDay(), DAYS.indexOf(String(from[0])), DAYS.indexOf(String(to[0])));
  }

  /** @param {(string | number)[]} args */
  function timeRange(...args) {
    const { clock, from, to } = readRange(args);
    const count = (/** @type {(string | number)[]} */ parts) => parts.slice(0, from.length).map(Number).reduce((sum, part) => sum * 60 + part, 0);
    return within(count([clock.getUTCHours(), clock.getUTCMinutes(), clock.getUTCSeconds()]), count(from), count(to));
  }

  /** @param {(string | number)[]} args Days, names of months, and years. */
  function dateRange(...args) {
    const { clock, from, to } = readRange(args);
    const today = [clock.getUTCDate(), clock.getUTCMonth(), clock.getUTCFullYear()];
    let now = 0, first = 0, last = 0;
    from.forEach((part, i) => {
      const isMonth = MONTHS.includes(String(part)), field = isMonth ? 1 : Number(part) < 32 ? 0 : 2;
      const value = (/** @type {string | number} */ given) => (isMonth ? MONTHS.indexOf(String(given)) : Number(given));
      now += today[field] * 100 ** field;
      first += value(part) * 100 ** field;
      last += value(to[i]) * 100 ** field;
    });
    return within(now, first, last);
  }

  /**
   * @param {string} host
   * @param {string} network
   * @param {string} mask
   */
  function isInNet(host, network, mask) {
    const address = isIPv4(host) ? host : dnsResolve(host);
    return address !== null && ((toNumber(address) ^ toNumber(network)) & toNumber(mask)) === 0;
  }

  /**
   * Browsers leave the rest of a regular expression's syntax alone, and files rely on it for (a|b).
   * @param {string} text
   * @param {string} pattern
   */
  const shExpMatch = (text, pattern) => new RegExp(`^${pattern.split('.').join('\\.').split('*').join('.*').split('?').join('.')}$`).test(text);

  Object.assign(globalThis, {
    dateRange, dnsResolve, isInNet, shExpMatch, timeRange, weekdayRange,
    alert() {},
    convert_addr: toNumber,
    dnsDomainIs: (/** @type {string} */ host, /** @type {string} */ domain) => host.endsWith(domain),
    dnsDomainLevels: (/** @type {string} */ host) => host.split('.').length - 1,
    isPlainHostName: (/** @type {string} */ host) => !/[.:]/.test(host),
    isResolvable: (/** @type {string} */ host) => dnsResolve(host) !== null,
    isResolvableEx: (/** @type {string} */ host) => scope.dnsResolveEx(host) !== '',
    localHostOrDomainIs: (/** @type {string} */ host, /** @type {string} */ name) => host === name || name.startsWith(`${host}.`),
    myIpAddress: () => firstIPv4(scope.myIpAddressEx()) ?? '127.0.0.1',
  });
})();
