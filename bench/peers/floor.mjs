// The least that a page can cost: one tab that navigates and evaluates over the bare protocol,
// with the flags that make Feedwright's browser fast. It checks nothing and isolates nothing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { args, executablePath, readProduct, report, sandbox, urls } from './job.mjs';

const profile = mkdtempSync(join(tmpdir(), 'floor-'));
const browser = spawn(executablePath ?? '', [
  ...args, ...(sandbox ? [] : ['--no-sandbox']), '--headless', '--disable-gpu', '--remote-debugging-pipe', `--user-data-dir=${profile}`,
  '--no-first-run', '--disable-background-networking', '--disable-features=RenderDocument,BackForwardCache,PaintHolding',
], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
const toBrowser = /** @type {import('node:stream').Writable} */ (browser.stdio[3]);
const fromBrowser = /** @type {import('node:stream').Readable} */ (browser.stdio[4]);

/** @type {Map<number | string, (result: any) => void>} By a command's id or an event's name. */
const waiting = new Map();
let unread = '', lastId = 0;
fromBrowser.setEncoding('utf8').on('data', (text) => {
  const messages = (unread + text).split('\0');
  unread = messages.pop() ?? '';
  for (const { id, method, result } of messages.map((message) => JSON.parse(message))) {
    waiting.get(id ?? method)?.(result);
    waiting.delete(id ?? method);
  }
});

/** @param {number | string} key */
const next = (key) => new Promise((done) => waiting.set(key, done));

/**
 * @param {string} method
 * @param {object} params
 * @param {string} [sessionId]
 */
function call(method, params, sessionId) {
  toBrowser.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
  return next(lastId);
}

const { targetId } = await call('Target.createTarget', { url: 'about:blank', width: 1280, height: 720, newWindow: true });
const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
await call('Page.enable', {}, sessionId);
for (const url of urls) {
  await Promise.all([next('Page.loadEventFired'), call('Page.navigate', { url }, sessionId)]);
  report((await call('Runtime.evaluate', { expression: `(${readProduct})()`, returnByValue: true, awaitPromise: true }, sessionId)).result.value);
}
call('Browser.close', {});
await once(browser, 'exit');
rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
