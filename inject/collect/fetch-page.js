/* exported fetchPage */

// Unlike fetch, XMLHttpRequest reads a page in its own encoding, such as GBK.
/** @type {(address: string) => Promise<XMLHttpRequest>} */
function fetchPage(address) {
  return new Promise((done) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: 'document', timeout: 30000, onloadend: () => done(request) });
    request.open('GET', address);
    request.send();
  });
}
