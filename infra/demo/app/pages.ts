import { html, raw } from 'hono/html';

export interface Room {
  slug: string;
  name: string;
  about: string;
  colour: string;
}

export interface Booking {
  code: string;
  room: Room;
  name: string;
  date: string;
  time: string;
}

const style = `
* { box-sizing: border-box }
body { margin: 0; font: 17px/1.5 system-ui, sans-serif; color: #22302c; background: #f6f2e9 }
header { display: flex; justify-content: space-between; padding: 20px max(24px, 50vw - 500px); color: #f6f2e9; background: #17453b }
header a { color: inherit; font: bold 21px/1.2 serif; text-decoration: none }
main { max-width: 1048px; margin: 0 auto; padding: 36px 24px }
h1 { margin: 0; font: bold 40px/1.2 serif } h2 { margin: 0; font: bold 24px serif }
p { margin: 6px 0 20px; color: #56645f }
.rooms { display: grid; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); gap: 24px; padding: 8px 0; list-style: none }
.card { overflow: hidden; border-radius: 14px; background: white; box-shadow: 0 6px 24px #22302c18 }
.card > div, form { padding: 24px } .card svg { display: block; width: 100%; height: 100% } .rooms svg { height: 190px }
.wide { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); margin-top: 24px }
.button, button { display: inline-block; padding: 10px 22px; border: 0; border-radius: 8px; font: inherit; font-weight: bold; color: white; background: #17453b; text-decoration: none; cursor: pointer }
label, dt { display: block; font-size: 14px; color: #56645f }
input, select { width: 100%; margin: 4px 0 16px; padding: 10px 12px; border: 1.5px solid #cfd5cf; border-radius: 8px; font: inherit; background: white }
dl { margin: 0 0 8px } dd { margin: 0 0 16px; font-size: 24px; font-weight: bold }`;

type Page = [title: string, content: unknown];

export function layout([title, content]: Page, closes: string) {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Study rooms</title><link rel="icon" href="data:,"><style>${raw(style)}</style>
<header><a href="/">Study rooms</a><span>City library, open until ${closes}</span></header><main><h1>${title}</h1>${content}</main></html>`;
}

/** A window, a desk and a lamp. */
function picture({ colour }: Room) {
  return html`<svg aria-hidden="true" viewBox="0 0 320 190" preserveAspectRatio="xMidYMid slice"><path d="M0 0h320v190H0z" fill="${colour}"/>
<path d="M70 118V66a36 36 0 0 1 72 0v52z" fill="#fffaf0"/><path d="M106 30v88M70 76h72" stroke="${colour}" stroke-width="4"/>
<path d="M216 84 190 138h72l-22-54z" fill="#fffaf066"/><path d="M218 66h20l8 20h-36zM226 0h3v66h-3zM50 138h226v8h-14v44h-7v-44H71v44h-7v-44H50z" fill="#22302c"/>
<path d="M164 130h40v8h-40zM168 122h32v7h-32z" fill="#fffaf0"/></svg>`;
}

export function roomsPage(rooms: Room[]): Page {
  const card = (room: Room) =>
    html`<li class="card">${picture(room)}<div><h2>${room.name}</h2><p>${room.about}</p><a class="button" href="/rooms/${room.slug}">Book ${room.name}</a></div></li>`;
  return [
    'Find a quiet hour',
    html`<p>Rooms are free for members, an hour at a time.</p><ul class="rooms">${rooms.map(card)}</ul>`,
  ];
}

export function formPage(room: Room, times: readonly string[], date: string): Page {
  return [
    `Book ${room.name}`,
    html`<div class="card wide">${picture(room)}<form method="post">
<label for="name">Name</label><input id="name" name="name" required>
<label for="date">Date</label><input id="date" name="date" type="date" value="${date}" required>
<label for="time">Time</label><select id="time" name="time">${times.map((time) => html`<option>${time}</option>`)}</select>
<button>Confirm booking</button></form></div>`,
  ];
}

export function ticketPage({ code, room, name, date, time }: Booking, template: string): Page {
  const values = new Map(Object.entries({ room: room.name, name, date, time }));
  const details = template
    .split(/\{\{(\w+)\}\}/)
    .map((part, index) => (index % 2 === 0 ? raw(part) : (values.get(part) ?? 'undefined')));
  return [
    'Booked',
    html`<section class="card wide ticket" aria-label="Ticket">${picture(room)}<div><dl>${details}</dl>
<a class="button" href="/bookings/${code}/calendar">Add to calendar</a></div></section>`,
  ];
}
