import { html } from 'hono/html';
import type { Browser } from 'playwright-core';
import { clip } from '../../../shared/input/words.ts';

const SIZE = { width: 1280, height: 720 };

/** The frame of a step that looks at a file or a response, not at the page. */
export interface Card {
  title: string;
  ok: boolean;
  note?: string;
  preview?: string;
  expected?: string;
  found?: string;
}

/** As large as fits, so that the comparison can be read in a thumbnail. */
function sizeFor(text: string): number {
  return text.length <= 11 ? 160 : text.length <= 22 ? 88 : text.length <= 70 ? 56 : 36;
}

function page({ title, ok, note, preview, expected, found }: Card, redact: (text: string) => string) {
  const shown = (text = '', length = 200) => clip(redact(text), length);
  const size = Math.min(sizeFor(shown(expected)), sizeFor(shown(found)));
  const row = (label: string, text: string | undefined, colour: string) =>
    html`<section style="color: ${colour}"><h2>${label}</h2><p style="font-size: ${size}px">${shown(text)}</p></section>`;
  return html`<style>
      body { margin: 0; height: 100vh; display: flex; flex-direction: column; overflow: hidden; font: 32px sans-serif; color: #1d2330; background: #fbfaf7 }
      header { display: flex; justify-content: space-between; gap: 40px; padding: 26px 56px; color: white; background: ${ok ? '#1d2330' : '#b3261e'}; white-space: nowrap }
      header b { overflow: hidden; text-overflow: ellipsis }
      section { flex: 1; display: grid; grid-template-columns: 230px 1fr; align-items: center; margin: 0 56px; overflow: hidden }
      section + section { border-top: 3px solid #ddd8cc }
      h2 { margin: 0; font-size: 40px; font-weight: normal }
      p { margin: 0; font-weight: bold; line-height: 1.15; overflow-wrap: anywhere }
      pre { margin: 32px 56px; font-size: 28px; white-space: pre-wrap; overflow-wrap: anywhere }
    </style>
    <header><b>${shown(title)}</b><span>${shown(note)}</span></header>
    ${
      expected === undefined
        ? html`<pre>${preview}</pre>`
        : [row('Expected', expected, 'inherit'), row('Found', found, ok ? '#17703f' : '#b3261e')]
    }`;
}

/** Returns a PNG in base64. */
export async function drawCard(
  browser: Browser,
  card: Card,
  redact: (text: string) => string,
): Promise<string> {
  const sheet = await browser.newPage({ viewport: SIZE, javaScriptEnabled: false, offline: true });
  try {
    await sheet.setContent(String(await page(card, redact)));
    const session = await sheet.context().newCDPSession(sheet);
    return (await session.send('Page.captureScreenshot', { optimizeForSpeed: true })).data;
  } finally {
    await sheet.close();
  }
}
