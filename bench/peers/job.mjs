// What the peers have in common: their command line, what they read, and how they report it.
/* global document, MutationObserver -- readProduct runs in the page */
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: { browser: { type: 'string' }, host: { type: 'string' }, address: { type: 'string' }, reuse: { type: 'boolean' } },
  allowPositionals: true,
});

export const executablePath = values.browser;
/** Whether one page serves all tasks. */
export const reuse = values.reuse;
export const args = [`--host-resolver-rules=MAP ${values.host} ${values.address}`];
export const urls = positionals.map((id) => `http://${values.host}/product/${id}`);

/** As in Feedwright, Chrome's sandbox is on for everyone but root. */
export const sandbox = process.getuid?.() !== 0;

/** The heavy page draws its product after it has loaded. */
export async function readProduct() {
  /** @type {Element} */
  const product = document.querySelector('#product') ?? await new Promise((found, fail) => {
    setTimeout(() => fail(new Error('The page shows no product.')), 30_000);
    new MutationObserver(() => {
      const drawn = document.querySelector('#product');
      if (drawn) found(drawn);
    }).observe(document, { childList: true, subtree: true });
  });
  return {
    id: product.getAttribute('data-id'),
    title: product.querySelector('h1')?.textContent,
    colour: product.querySelector('#colour')?.textContent,
    price: Number(product.querySelector('.price')?.textContent.match(/\d+\.\d\d/)?.[0]),
    stock: Number(product.querySelector('#stock')?.getAttribute('data-count')),
  };
}

/** @param {Awaited<ReturnType<typeof readProduct>>} data */
export function report(data) {
  console.log(JSON.stringify({ data }));
}
