import { existsSync, statfsSync } from 'node:fs';

// The packaged browser comes with a list of its own, which is not used: it turns web security off.

// biome-ignore format: word lists read best as paragraphs
const featuresOff = [
  // Each costs about a twentieth of a check's time in painting, and no page can tell.
  'RenderDocument', 'CDPScreenshotNewSurface',
  // These change what Playwright is told of navigations, requests and storage.
  'AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades', 'PaintHolding', 'ThirdPartyStoragePartitioning',
  // These call home.
  'AimEnabled', 'LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch',
];

// biome-ignore format: word lists read best as paragraphs
const flags = [
  '--headless', '--remote-debugging-pipe', '--no-startup-window', '--window-size=1,1', `--disable-features=${featuresOff.join()}`,

  // Checks side by side keep every core busy, so more processes, threads and collections only add to the work.
  '--enable-features=NetworkServiceInProcess2', '--in-process-gpu',
  '--js-flags=--single-threaded-gc --min-semi-space-size=4 --no-memory-reducer',

  // Nothing but pages uses the network. They have a proxy of their own, which carries no UDP.
  '--proxy-server=socks5://127.0.0.1:0', '--disable-background-networking', '--disable-component-update', '--disable-sync',
  '--disable-breakpad', '--disable-quic', '--no-pings', '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',

  // Nobody is there to be asked, or to listen.
  '--no-first-run', '--disable-extensions', '--disable-default-apps', '--disable-field-trial-config', '--mute-audio',
  '--password-store=basic', '--use-mock-keychain', '--disable-popup-blocking', '--disable-prompt-on-repost', '--disable-hang-monitor',

  // Every tab behaves as the one that a visitor with a mouse has in front.
  '--disable-background-timer-throttling', '--disable-backgrounding-occluded-windows', '--disable-renderer-backgrounding',
  '--disable-back-forward-cache', '--disable-ipc-flooding-protection', '--allow-pre-commit-input', '--enable-unsafe-swiftshader',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',

  // Equal pages give equal bytes: a tile is repainted whole, and a posed animation doesn't run on.
  '--disable-partial-raster', '--disable-threaded-animation', '--disable-smooth-scrolling', '--hide-scrollbars',
  '--font-render-hinting=none', '--force-color-profile=srgb',

  // One session reaches every frame of a tab, and can ask for roles and names. The same-origin policy is untouched.
  '--disable-site-isolation-trials', '--enable-blink-features=ComputedAccessibilityInfo',

  ];

const ROOMY_BYTES = 1024 ** 3;

export function flagsForThisMachine(): string[] {
  if (process.platform !== 'linux') return flags;
  // Shared memory is faster than the disk, but a container may have so little that pages crash.
  const shared = existsSync('/dev/shm') ? statfsSync('/dev/shm') : { bavail: 0, bsize: 0 };
  return shared.bavail * shared.bsize < ROOMY_BYTES ? [...flags, '--disable-dev-shm-usage'] : flags;
}
