// ==UserScript==
// @name         Feedwright doctor
// @namespace    feedwright
// @version      1.0.0
// @description  Finds which writing systems the browser has no font for
// @match        https://doctor.invalid/*
// @grant        none
// @sellerfeeds-execution-mode offscreen
// ==/UserScript==

/** @param {string} character */
function pixelsOf(character) {
  const canvas = new OffscreenCanvas(24, 24).getContext('2d');
  if (!canvas) throw new Error('The browser cannot draw.');
  canvas.font = '20px sans-serif';
  canvas.fillText(character, 0, 20);
  return canvas.getImageData(0, 0, 24, 24).data.join();
}

// Without a font, two different characters come out as the same empty box.
SellerFeeds.onTask(() => ({
  data: Object.entries({ Chinese: '价货', Japanese: 'あカ', Korean: '한글' })
    .filter(([, pair]) => pixelsOf(pair[0]) === pixelsOf(pair[1]))
    .map(([language]) => language),
}));
