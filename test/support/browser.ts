import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';

export const [DESKTOP, PHONE] = [
  { width: 1280, height: 800 },
  { width: 390, height: 780 },
];

/** Chromium. A script error, a dialog, a blocked load or a request to another host is a fault, which `close` reports. */
export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
  const faults = [];
  return {
    /** A page with cookies of its own. */
    async open(url, viewport = DESKTOP, options = {}) {
      const page = await browser.newPage({ viewport, ...options });
      page.on('pageerror', (error) => faults.push(error));
      page.on('dialog', (dialog) => faults.push(dialog.message()));
      page.on(
        'console',
        (message) => message.text().includes('Content Security Policy') && faults.push(message.text()),
      );
      page.on(
        'request',
        (request) => /^(file:|data:|https?:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
      );
      await page.goto(url);
      return Object.assign(page, { [Symbol.asyncDispose]: () => page.close() });
    },
    async close() {
      await browser.close();
      expect(faults).toEqual([]);
    },
  };
}

/** At both widths: nothing sticks out, and axe-core finds nothing serious. With SCREENSHOTS=DIR it keeps pictures. */
export async function expectUsable(page, name) {
  await page.evaluate(axe.source);
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${viewport.width}.png`, fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), name).toBe(0);
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ preload: false, resultTypes: ['violations'] }),
    );
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(
      serious.map(({ id, nodes }) => [id, nodes[0].html]),
      name,
    ).toEqual([]);
  }
}

/** Reaches an element with the Tab key alone. */
export async function tabTo(page, selector) {
  const hasFocus = () =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => element === document.activeElement);
  for (let presses = 0; !(await hasFocus()); presses++) {
    if (presses > 200) throw new Error(`the keyboard cannot reach ${selector}`);
    await page.keyboard.press('Tab');
  }
}
