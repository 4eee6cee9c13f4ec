import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { compareFrames } from '../../../functions/runner/frames/compare.ts';
import { after, send } from '../../support/site.ts';
import { frameOf, pixelsOf, walking } from '../../support/walking.ts';

const { walk, roll, serve, runner } = walking();
const RED = [255, 0, 0];

describe.concurrent('frames', () => {
  test.for([
    ['Devanagari', 'कम'],
    ['Chinese', '预订'],
    ['Japanese', 'あカ'],
    ['Korean', '한글'],
    ['Arabic', 'عب'],
    ['Hebrew', 'אב'],
    ['Thai', 'กข'],
    ['Tamil', 'அக'],
    ['emoji', '🎉📚'],
    ['currency signs', '₹₩'],
  ])('draw %s', async ([, characters], { expect }) => {
    // A missing glyph is a blank or a box, the same for every character.
    const frames = await Promise.all(
      [...characters, '\u{10ffff}', ''].map(async (one) =>
        frameOf(await walk(`<p>Page<h1>${one}</h1>`, ['See "Page"'])),
      ),
    );
    expect(new Set(frames).size).toBe(4);
  });

  test('are the same each time, with a caret, a spinner and a transition on the page', async ({ expect }) => {
    const site = await serve(
      `<style>@keyframes spin{to{rotate:1turn}} i{display:block;width:30px;animation:spin .9s infinite} button{transition:all .6s} button:hover{background:red}</style><i>|</i><input aria-label=Name><button>Save</button>`,
    );
    const runs = await Promise.all(
      [1, 2, 3].map(() => walk(site, ['Fill "Name" with "Ada"', 'Click "Save"', 'See button'])),
    );
    expect(new Set(runs.map(({ frames }) => frames.join())).size).toBe(1);
  });

  test('wait for pictures', async ({ expect }) => {
    const routes = {
      '/': '<img src=/a.svg width=100 height=100>Page',
      '/a.svg': after(
        400,
        send(
          'image/svg+xml',
          '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h99v99H0z" fill="red"/></svg>',
        ),
      ),
    };
    expect((await pixelsOf(frameOf(await walk(routes, ['Open /', 'See "Page"']), 0))).at(50, 50)).toEqual(
      RED,
    );
  });

  test("show the step's target, and say where it is", async ({ expect }) => {
    const attempt = await walk('<p style="margin:3000px 0;width:200px;background:red">Far</p>', [
      'See "Far"',
    ]);
    const { x, y, width, height } = attempt.steps[0].target;
    const { at, ...size } = await pixelsOf(frameOf(attempt));
    expect([size.width, size.height]).toEqual([1280, 720]);
    expect(at(Math.round((x + width * 0.9) * 1280), Math.round((y + height / 2) * 720))).toEqual(RED);
  });

  test.for([
    ['an element', "document.body.style.background = 'red'"],
    ['a style rule', "document.styleSheets[0].insertRule('body { background: red }')"],
    [
      'a canvas',
      "const c = k.getContext('2d'); c.fillStyle = 'red'; c.fillRect(0, 0, 999, 999)",
      '<canvas id=k style="position:fixed;inset:0;width:100%;height:100%;z-index:-1"></canvas>',
    ],
  ])('are taken anew when %s changes between two assertions', async ([, change, more = ''], { expect }) => {
    const page = `<style></style>Page${more}<script>setTimeout(() => { ${change}; history.pushState(0, '', '/done') }, 1500)</script>`;
    const attempt = await walk(page, ['See "Page"', 'See address containing "done" waiting up to 9000 ms']);
    expect((await pixelsOf(frameOf(attempt))).at(600, 600)).toEqual(RED);
  });
});

describe('pixel comparison', () => {
  const picture = async (width, height, patch) => {
    const blank = sharp({ create: { width, height, channels: 3, background: 'white' } });
    const patched = patch
      ? blank.composite([
          {
            input: { create: { width: patch, height: patch, channels: 3, background: '#fefefe' } },
            left: 0,
            top: 0,
          },
        ])
      : blank;
    return (await patched.png().toBuffer()).toString('base64');
  };

  test('counts the changed pixels and paints them red', async () => {
    const { changed, overlay } = await compareFrames({
      before: await picture(100, 100),
      after: await picture(100, 100, 10),
    });
    const { at } = await pixelsOf(overlay);
    expect(changed).toBeCloseTo(0.01, 10);
    expect([at(9, 9), at(10, 9)]).toEqual([RED, [255, 255, 255]]);
  });

  test('counts to the last pixel of any size', async () => {
    expect(
      (await compareFrames({ before: await picture(7, 7), after: await picture(7, 7, 7) })).changed,
    ).toBe(1);
  });

  test('compares frames of two sizes', async () => {
    const { changed, overlay } = await compareFrames({
      before: await picture(100, 50),
      after: await picture(50, 100),
    });
    expect(changed).toBe(0.75);
    expect(await pixelsOf(overlay)).toMatchObject({ width: 100, height: 100 });
  });

  test('is against the roll where the plan last held, decodes no equal frames, and is never a verdict', async () => {
    let page = 'Page';
    const site = await serve({ '/': () => page });
    const compare = vi.spyOn(runner, 'compare');
    const { home, checks } = await roll(site, [['See "Page"']]);
    const again = async (next) => {
      page = next;
      const result = await roll(site, [['See "Page"']], { home });
      return [result.verdict, result.checks[0].steps[0].changed];
    };
    expect(checks[0].steps[0].changed).toBeUndefined();
    expect(await again('Page')).toEqual(['held', 0]);
    expect(compare).not.toHaveBeenCalled();
    expect(await again('<body bgcolor=red>Oops')).toEqual(['failed', expect.closeTo(1, 2)]);
    expect(await again('Page')).toEqual(['held', 0]);
    expect(await again('Page<p style="position:fixed;margin:0;inset:50% 0 0;background:red">')).toEqual([
      'held',
      0.5,
    ]);
  });
});
