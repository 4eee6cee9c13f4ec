import { listen } from '../../infra/local/listen.ts';

const books = [
  ['Monsoon Tales', 'Fiction', 300],
  ['Atlas of Rivers', 'Maps', 900],
  ['Tea Gardens', 'Fiction', 450],
  ['Bridges', 'Engineering', 600],
];

/** A bookshop's pages. `unless(name, right, wrong)` is where the build with that bug differs. */
function pagesOf(unless) {
  const say = (text) => `document.querySelector('[role=status]').textContent=${text}`;
  return {
    '/': `<h1>${unless('welcome', 'Welcome to the bookshop', 'Untitled')}</h1><p>Delivery is free over ${unless('threshold', 500, 5000)}.</p>
      <a href="${unless('help link', '/help', '/')}">Get help</a>`,

    '/help': `<h1>Help</h1><details><summary>Returns</summary>${unless('returns', 'Within 30 days', '')}</details>
      <span onmouseenter="tip.hidden=${unless('tooltip', false, true)}">ISBN</span> <span id=tip role=tooltip hidden>A book number</span>
      <button onclick="box.showModal()">Contact us</button>
      <dialog id=box aria-label=Contact oncancel="${unless('escape', '', 'return false')}" onkeydown="${unless('escape', '', 'return false')}">
      ${unless('contact', '<label>Message <textarea></textarea></label>', 'Loading')}</dialog>`,

    '/catalogue': `<h1>Catalogue</h1><label>Search <input id=query></label><button onclick="show()">Find</button>
      <label>Genre <select id=genre onchange="show()"><option>All<option>Fiction<option>Maps</select></label>
      <button onclick="books.sort((a,b)=>${unless('sort', 'a[2]-b[2]', 'b[2]-a[2]')});show()">Cheapest first</button>
      <ul id=list aria-label=Books></ul><p role=status></p>
      <script>const books=${JSON.stringify(books.slice(unless('all books', 0, 1)).reverse())};
      function show(){
        const found=books.filter(([title,kind])=>(${unless('search', `${unless('case', 'title.toLowerCase().includes(query.value.toLowerCase())', 'title.includes(query.value)')}`, 'true')})
          &&(genre.value=='All'||${unless('genre', 'kind==genre.value', 'true')}));
        list.innerHTML=found.map(([title,,price])=>'<li>'+title+' ₹'+price).join('');
        ${say(`found.length?'':'${unless('no results', 'No books found', '')}'`)}}
      show()</script>`,

    '/basket': `<h1>Basket</h1><p>Monsoon Tales, ₹300 each</p><label>Copies <input id=copies type=number value=1></label>
      <label>Coupon <input id=coupon></label><label><input id=wrap type=checkbox> Gift wrap</label>
      <button onclick="update()">Update</button>
      <button onclick="if(confirm('Sure?')||${unless('cancel', false, true)}){${unless('empty', say("'Your basket is empty'"), '')}}">Empty basket</button>
      <section aria-label=Total id=total>Total 300</section><p role=status>1 title</p>
      <label><input type=checkbox onchange="pay.disabled=${unless('terms', '!this.checked', true)}"> I accept the terms</label><button id=pay disabled>Pay</button>
      <a href="/receipt.txt" download>Receipt</a>
      <script>function update(){
        const known=coupon.value=='HALF';
        if(coupon.value&&!known){${unless('bad coupon', say("'Unknown coupon'"), '')}}
        total.textContent='Total '+(300*${unless('copies', 'copies.value', 1)}*(known?${unless('coupon', 0.5, 0.95)}:1)+(wrap.checked?${unless('wrap', 40, 400)}:0))}</script>`,

    '/profile': `<h1>Profile</h1><label>Name <input id=who></label><label>Email <input id=mail></label>
      <label><input id=news type=checkbox> Newsletter</label><label>Photo <input type=file onchange="${unless('upload', say('this.files[0].name'), '')}"></label>
      <button onclick="save()">Save</button><p role=status></p><h2 id=greeting></h2>
      <script>who.value=localStorage.who??'';news.checked=!!localStorage.news;
      function save(){
        if(${unless('required', '!who.value', false)})return ${say("'Name is required'")};
        if(${unless('email', "mail.value&&!mail.value.includes('@')", false)})return ${say("'Invalid email'")};
        ${unless('persist', 'localStorage.who=who.value;', '')}${unless('newsletter', 'if(news.checked)localStorage.news=1;', '')}
        greeting.textContent='Hello, '+${unless('greeting', 'who.value', 'undefined')};${say(unless('saved', "'Saved'", "'Something went wrong'"))}}</script>`,

    '/wishes': `<h1>Wish list</h1><label>Title <input id=title onkeydown="if(event.key=='Enter'&&${unless('enter', true, false)})add()"></label>
      <button onclick="add()">Add</button><ul id=wishes aria-label=Wishes></ul>
      <script>function add(){const item=document.createElement('li');item.append(${unless('wish', 'title.value', "''")});
        item.insertAdjacentHTML('beforeend',' <button onclick="${unless('remove', 'this.parentNode.remove()', '')}">Remove</button>');
        wishes.append(item);${unless('clear', "title.value=''", '')}}</script>`,

    '/events': `<h1>Events</h1><p>Poetry evening, at <span class=time>19:00</span> UTC</p><a href="/poetry.ics">Add to calendar</a>`,
  };
}

/** The build with this one bug, or with none. */
export function startBookshop(bug) {
  const unless = (name, right, wrong) => (name === bug ? wrong : right);
  const pages = pagesOf(unless);
  const event = `BEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Poetry evening\r\nDTSTART:20400101T${unless('calendar', 19, 13)}0000Z\r\nEND:VEVENT`;
  const files = {
    '/receipt.txt': `Receipt for ${unless('receipt', 'Monsoon Tales', 'undefined')}`,
    '/poetry.ics': `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${event}\r\nEND:VCALENDAR\r\n`,
  };
  const menu = ['Catalogue', 'Basket', 'Profile', 'Wishes', 'Events']
    .map((name) => `<a href="/${name.toLowerCase()}">${name}</a>`)
    .join(' ');

  return listen(({ url }, response) => {
    if (url === '/books' && bug !== 'redirect')
      return void response.writeHead(302, { location: '/catalogue' }).end();
    if (url === '/api/stock')
      return void response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(`{"titles":${unless('api', 4, 0)}}`);
    if (files[url])
      return void response.writeHead(200, { 'content-disposition': 'attachment' }).end(files[url]);
    response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(
      `<!doctype html><title>Bookshop</title><nav>${menu}</nav><main>${pages[url] ?? 'Not found'}</main>`,
    );
  });
}
