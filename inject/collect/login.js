/* exported failure, sleep */
/* global all, isShown */

/** @type {(ms: number) => Promise<void>} */
const sleep = (ms) => new Promise((done) => { setTimeout(done, ms); });

// A page that asks for a password is the likelier cause of whatever is missing.
/** @type {(message: string, root: any) => Error} */
function failure(message, root) {
  if (!root || !all('input[type=password]', root).some(isShown)) return new Error(message);
  return Object.assign(new Error('The site asks for a login. Log in again.'), { code: 'blocked' });
}
