import { describe } from 'vitest';
import { after, never, plain, send } from '../../support/site.ts';
import { walking } from '../../support/walking.ts';

const { table } = walking();
const later = (ms, script) => `<script>setTimeout(() => { ${script} }, ${ms})</script>`;

describe('text is what a visitor sees', () => {
  const typed = (field) => `<label for=f>Name</label>${field}<button>Save</button>`;
  const saving = ['Fill "Name" with "Ada"', 'Click "Save"', 'See "Ada"'];
  const unseen = (title, page) => [
    title,
    `<h1>Shop</h1>${page}`,
    ['See "Paid"'],
    'failed at 1: Expected "Paid"',
  ];
  const seen = (title, page, text = 'Paid') => [title, page, [{ do: 'expect_text', text }], 'held'];

  // biome-ignore format: a row a line
  table([
    ['a name typed into a form that never saves', typed('<input id=f>'), saving, 'failed at 3: Expected "Ada"'],
    ['the same in a text area', typed('<textarea id=f></textarea>'), saving, 'failed at 3'],
    ['the same in an editor', '<div contenteditable aria-label=Name style="height:50px"></div><button>Save</button>', saving, 'failed at 3'],
    ["the same, looked for as a cell's name", '<table><tr><th>Name<tr><td><input id=f></table>', ['Fill textbox with "Ada"', 'See cell "Ada"'], 'failed at 2'],
    ['a name that the form does save', `${typed('<input id=f>')}<p id=o></p><script>document.querySelector('button').onclick = () => { o.textContent = f.value }</script>`, saving, 'held'],
    ['an option that we chose ourselves', '<select aria-label=Room><option>One<option>Two</select>', ['Select "Two" in "Room"', 'See "Two"'], 'failed at 2'],
    unseen('display: none', '<p hidden>Paid'),
    unseen('visibility: hidden', '<p style="visibility:hidden">Paid'),
    unseen('opacity 0 on an ancestor', '<div style="opacity:0"><p>Paid</div>'),
    unseen('filtered to nothing', '<div style="filter:opacity(0)"><p>Paid</div>'),
    unseen('transparent ink', '<p style="color:transparent">Paid'),
    unseen('a font size of 0', '<p style="font-size:0">Paid'),
    unseen('moved off the page', '<p style="position:absolute;left:-9999px">Paid'),
    unseen('for screen readers only', '<p style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">Paid'),
    unseen('scaled to nothing', '<p style="transform:scale(0)">Paid'),
    unseen('in a collapsed box', '<div style="max-height:0;overflow:hidden"><p>Paid</div>'),
    unseen('in closed details', '<details><summary>More</summary>Paid</details>'),
    unseen('in a closed dialog', '<dialog>Paid</dialog>'),
    unseen('in scripts, templates and attributes', '<script>"Paid"</script><template>Paid</template><noscript>Paid</noscript><input placeholder=Paid title=Paid value=Paid>'),
    unseen('in a hidden frame', '<iframe hidden srcdoc="Paid"></iframe>'),
    unseen('in a transparent frame', '<iframe style="opacity:0" srcdoc="Paid"></iframe>'),
    unseen("in a canvas's fallback", '<canvas>Paid</canvas>'),
    unseen('in a child that no slot shows', '<div><template shadowrootmode=open>Due</template>Paid</div>'),
    unseen('below the edge of a box that does not scroll', '<div style="height:40px;overflow:hidden"><p style="height:60px">Due<p>Paid</div>'),
    unseen("on a carousel's next slide", '<div style="width:200px;overflow:hidden"><div style="display:flex;width:400px"><p style="width:200px">Due<p>Paid</div></div>'),
    unseen('in a drawer beyond the edge of the page', '<body style="overflow-x:hidden"><p style="position:absolute;left:100%">Paid'),
    unseen('in a scrolling box that is itself cut off', '<div style="height:40px;overflow:clip"><div style="height:60px"></div><div style="overflow:auto">Paid</div></div>'),
    unseen('white on the bare page', '<p style="color:#fff">Paid'),
    unseen('all but the colour of its box', '<div style="background:#204080"><p style="color:#214181">Paid</div>'),
    unseen('the colour of its box, in another colour space', '<p style="background:oklch(.6 .1 200);color:oklch(.6 .1 200)">Paid'),
    unseen('in ink that is all but transparent', '<p style="color:rgba(0,0,0,.01)">Paid'),
    ['words past an ellipsis', '<p style="width:90px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">Your order of books is Paid', ['See "Your order"', 'Don\'t see "Paid"', 'See "Paid"'], 'failed at 3: found it cut off'],
    ['lines past a clamp', '<p style="width:60px;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden">Order number seven Paid', ['See "Order"', 'See "Paid"'], 'failed at 2: found it cut off'],
    ['a control on a slide that is not shown', '<div style="width:200px;overflow:hidden;white-space:nowrap"><button style="width:200px">Pay</button><button>Pay</button></div>', ['Count 1 of button "Pay"'], 'held'],
    seen('far down a scrolling box in a page that does not scroll', '<div style="height:100vh;overflow:hidden"><main style="height:100%;overflow:auto"><p style="margin-top:5000px">Paid</main></div>'),
    seen('far down a box that a script scrolls', '<div id=b style="height:40px;overflow:hidden"><p style="margin-top:500px">Paid</div><script>b.addEventListener("wheel", (e) => { b.scrollTop += e.deltaY })</script>'),
    seen('far down a page that a dialog has locked', '<body style="overflow:hidden"><p style="margin-top:5000px">Paid'),
    seen('in a menu that escapes its box', '<div style="height:20px;overflow:hidden"><p style="position:absolute;top:200px">Paid</div>'),
    seen("on a carousel's track that is moved aside", '<div style="width:200px;overflow:hidden"><div style="display:flex;transform:translateX(-200px)"><p style="flex:0 0 200px">Due<p style="flex:0 0 200px">Paid</div></div>'),
    seen('in a line as tight as its letters', '<p style="line-height:.8;overflow:hidden">Paid'),
    seen('white on a picture beside it in the markup', '<svg style="position:absolute" width=300 height=99><rect width=300 height=99 /></svg><p style="position:relative;color:#fff">Paid'),
    seen('white on a veil that a style sheet draws', '<style>div::before{content:"";position:absolute;inset:0;z-index:-1;background:#000}</style><div><p style="color:#fff">Paid</div>'),
    seen('white with a shadow', '<p style="color:#fff;text-shadow:0 0 2px #000">Paid'),
    seen('white on a dark scheme', '<meta name=color-scheme content=dark><p>Paid'),
    seen('white in a frame over a dark page', '<body style="background:#000"><iframe srcdoc="<p style=color:#fff>Paid"></iframe>'),
    seen('pale grey on white', '<p style="color:#eee">Paid'),
    seen('visible inside a hidden parent', '<div style="visibility:hidden"><p style="visibility:visible">Paid</div>'),
    seen('far below the fold', '<p style="margin-top:5000px">Paid'),
    seen('below the fold, in content that the browser skips', '<div style="margin-top:9000px;content-visibility:auto"><p>Paid</div>'),
    seen('hidden from screen readers only', '<p aria-hidden=true>Paid'),
    seen('painted with a gradient', '<p style="background:linear-gradient(red,blue);background-clip:text;color:transparent">Paid'),
    seen('fading in', '<style>@keyframes in{from{opacity:0}}</style><p style="animation:in .6s .2s both">Paid'),
    seen('in SVG', '<svg><text y=20>Paid</text></svg>'),
    seen('on a submit button', '<input type=submit value=Paid>'),
    seen('split by markup', '<p>P<b>ai</b>d'),
    seen('across table cells', '<table><tr><td>Total<td>₹500</table>', 'Total ₹500'),
    seen('in a slot', '<div><template shadowrootmode=open>Status: <slot></slot></template>Paid</div>', 'Status: Paid'),
    seen('a narrow no-break space', '<p>6:00\u202fPM', '6:00 PM'),
    seen('other case, quotes, spacing and Unicode form', '<p>IT’S   “cafe\u0301”<br>time', `it's "café" time`),
    seen('Chinese, which has no word edges', '<p>预订成功了', '成功'),
    seen('"1 Dec" by itself', '<p>Due 1 Dec, or 21 Dec', '1 Dec'),
    ['"1 Dec" is not in "21 Dec"', '<p>Due 21 Dec', ['See "1 Dec"'], 'failed at 1: found "Due 21 Dec"'],
    ['"Paid" is not in "Unpaid"', '<p>Un<b>paid</b>', ['See "Paid"'], 'failed at 1'],
    ['"500" is not in "1,500"', '<p>₹1,500', ['See "500"'], 'failed at 1'],
    ['6:00 AM is not 6:00 PM', '<p>6:00\u202fAM', ['See "6:00 PM"'], 'failed at 1'],
    ['text outside the target', '<p id=a>Due<p>Paid', ['See "Paid" in css "#a"'], 'failed at 1: found "Due"'],
    ['text that comes late', `<p id=a>Wait</p>${later(400, "a.textContent = 'Paid'")}`, ['See "Paid"'], 'held'],
  ]);
});

describe('absence is judged once the page has settled', () => {
  const loading = (answer) => ({
    '/': `<h1>Orders</h1><p id=o></p><script>fetch('/api').then((r) => r.text()).then((text) => { o.textContent = text })</script>`,
    '/api': answer,
  });
  const noError = ['See "Orders"', 'Don\'t see "Error" waiting up to 4000 ms'];
  const polling = (script) => ({
    '/': `<h1>Orders</h1><script>${script}</script>`,
    '/poll': after(30, plain('ok')),
    '/held': after(700, plain('ok')),
    '/events': (_, response) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
  });

  // biome-ignore format: a row a line
  table([
    ['"Error" is absent only because the page is still loading', loading(after(2600, plain('Error'))), noError, 'failed at 2: Expected no "Error"'],
    ['the slow page has no error', loading(after(600, plain('Fine'))), noError, 'held'],
    ['the page never finishes loading', loading(never), ['See "Orders"', 'Don\'t see "Error"'], 'failed at 2: still loading GET'],
    ['the error comes after a timer', `<h1>Orders</h1><p id=o></p>${later(900, "o.textContent = 'Error'")}`, noError, 'failed at 2'],
    ['the error comes with a second request', { '/': `<h1>Orders</h1><p id=o></p><script>fetch('/a').then(() => setTimeout(() => fetch('/b').then(() => { o.textContent = 'Error' }), 200))</script>`, '*': after(300, plain('')) }, noError, 'failed at 2'],
    ['the error comes in a slow frame', { '/': '<h1>Orders</h1><iframe src=/f></iframe>', '/f': after(2600, 'Error') }, noError, 'failed at 2'],
    ['the error comes at the end of a streamed page', { '/': (_, response) => { response.writeHead(200, { 'content-type': 'text/html' }).write('<h1>Orders</h1>'); setTimeout(() => response.end('Error'), 2600); } }, noError, 'failed at 2'],
    ['the error comes with the fourth page of a list', { '/': '<h1>Orders</h1><script>(async () => { for (const page of [1, 2, 3, 4]) await fetch("/items/" + page); document.body.append("Error") })()</script>', '*': after(600, plain('')) }, noError, 'failed at 2'],
    ['the error comes with the fifth poll', polling("let polls = 0; (function poll() { fetch('/poll').then(() => ++polls < 5 ? setTimeout(poll, 300) : document.body.append('Error')) })()"), noError, 'failed at 2'],
    ['a page whose polls overlap and never look alike', polling("setInterval(() => fetch('/held?' + crypto.randomUUID()), 300)"), noError, 'held'],
    ['a spinner that goes', `<h1>Orders</h1><p id=o>Loading</p>${later(500, 'o.remove()')}`, ['See "Orders"', 'Don\'t see "Loading"'], 'held'],
    ['a page that polls by interval', polling("setInterval(() => fetch('/poll?t=' + Date.now()), 20)"), noError, 'held'],
    ['a page that polls by timer', polling("(function poll() { fetch('/poll').then(() => setTimeout(poll, 100)) })()"), noError, 'held'],
    ['a page that long-polls', polling("(function poll() { fetch('/held').then(poll) })()"), noError, 'held'],
    ['a page with an event stream', polling("new EventSource('/events')"), noError, 'held'],
    ['a page with workers', { ...polling("new Worker('/w.js'); new SharedWorker('/w.js?shared')"), '/w.js': send('text/javascript', "fetch('/events')") }, noError, 'held'],
    ['a page with a service worker', { ...polling("navigator.serviceWorker.register('/w.js')"), '/w.js': send('text/javascript', '') }, noError, 'held'],
    ['a page that never reads an answer', polling("fetch('/poll')"), noError, 'held'],
    ['a page that animates for ever', polling('(function draw() { document.title = Math.random(); requestAnimationFrame(draw) })()'), noError, 'held'],
    ['the place to look in is missing', '<h1>Orders</h1>', ['See "Orders"', 'Don\'t see "Error" in css "#list"'], 'failed at 2: Expected css "#list"'],
    ['the scope of a hidden target is missing', '<h1>Orders</h1>', ['See "Orders"', 'Don\'t see button "Pay" within dialog'], 'failed at 2: Expected dialog'],
    ['the scope of a count of 0 is missing', '<h1>Orders</h1>', ['See "Orders"', 'Count 0 of listitem within list'], 'failed at 2'],
    ['the scope is there and empty', '<h1>Orders</h1><ul></ul>', ['See "Orders"', 'Count 0 of listitem within css "ul"', 'Count 0 of listitem within list'], 'held'],
    ['a control that should be gone', '<h1>Orders</h1><button>Pay</button>', ['See "Orders"', 'Don\'t see button "Pay"'], 'failed at 2: found button "Pay"'],
    ['a list that passes through the right count', `<ul id=l><li>a<li>b</ul>${later(300, "l.innerHTML += '<li>c'")}`, ['Count 2 of listitem'], 'failed at 1: found 3'],
  ]);
});
