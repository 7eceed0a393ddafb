import puppeteer from 'puppeteer-core';
import { args, executablePath, readProduct, report, sandbox, urls } from './job.mjs';

const browser = await puppeteer.launch({
  executablePath,
  args: sandbox ? args : [...args, '--no-sandbox'],
  headless: /headless.shell/.test(executablePath ?? '') ? 'shell' : true,
  pipe: true,
});
try {
  for (const url of urls) {
    const page = await browser.newPage();
    await page.goto(url);
    report(await page.evaluate(readProduct));
    await page.close();
  }
} finally {
  await browser.close();
}
