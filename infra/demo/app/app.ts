import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { DateTime } from 'luxon';
import * as z from 'zod';
import type { Files } from '../gitlab/repository.ts';
import { type Booking, formPage, layout, type Room, roomsPage, ticketPage } from './pages.ts';

export const LIBRARY_ZONE = 'Asia/Kolkata';

const rooms: Room[] = [
  { slug: 'banyan', name: 'Banyan', about: 'Four seats and a whiteboard', colour: '#7fae8e' },
  { slug: 'lotus', name: 'Lotus', about: 'Two seats by the window', colour: '#e3a08f' },
  { slug: 'monsoon', name: 'Monsoon', about: 'Eight seats and a screen', colour: '#84a7c4' },
];
const times = ['10:00', '14:00', '16:00', '18:00', '20:00'] as const;
const form = z.object({ name: z.string().min(1), date: z.iso.date(), time: z.enum(times) });

const calendarSettings = z.object({ bookedTimesAreIn: z.string(), minutes: z.int() });

/** One release of the study-room app. The first has a bug: it reads a booked time in the server's zone. */
export function roomsApp(
  commit: string,
  files: Files,
  bookings = new Map<string, Booking>(),
): RequestListener {
  // The pipeline's variable wins over the app's own setting.
  const [closes = ''] = /\d\d:\d\d/.exec(`${files['.gitlab-ci.yml']} ${files['app/hours.json']}`) ?? [];
  const roomNamed = (slug: string) => rooms.find((room) => room.slug === slug);

  const app = new Hono();
  app.get('/version', (context) => context.json({ commit }, 200, { 'cache-control': 'no-store' }));
  app.on('GET', ['/', '/rooms'], (context) => context.html(layout(roomsPage(rooms), closes)));
  app.get('/rooms/:slug', (context) => {
    const room = roomNamed(context.req.param('slug'));
    const tomorrow = DateTime.now().setZone(LIBRARY_ZONE).plus({ days: 1 }).toFormat('yyyy-MM-dd');
    return room ? context.html(layout(formPage(room, times, tomorrow), closes)) : context.notFound();
  });
  app.post('/rooms/:slug', async (context) => {
    const [room, { data }] = [
      roomNamed(context.req.param('slug')),
      form.safeParse(await context.req.parseBody()),
    ];
    if (!room || !data) return context.text('That booking is not complete', 400);
    const code = randomUUID();
    bookings.set(code, { code, room, ...data });
    return context.redirect(`/bookings/${code}`, 303);
  });
  app.get('/bookings/:code', (context) => {
    const booking = bookings.get(context.req.param('code'));
    return booking
      ? context.html(layout(ticketPage(booking, files['app/ticket.html'] ?? ''), closes))
      : context.notFound();
  });
  app.get('/bookings/:code/calendar', (context) => {
    const booking = bookings.get(context.req.param('code'));
    const headers = {
      'content-type': 'text/calendar',
      'content-disposition': 'attachment; filename="booking.ics"',
    };
    return booking
      ? context.body(calendarFile(booking, files['app/calendar.json'] ?? ''), 200, headers)
      : context.notFound();
  });

  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

function calendarFile({ code, room, date, time }: Booking, settings: string): string {
  const { bookedTimesAreIn: zone, minutes } = calendarSettings.parse(JSON.parse(settings));
  const start = DateTime.fromISO(`${date}T${time}`, { zone }).toUTC().toFormat("yyyyMMdd'T'HHmmss'Z'");
  const event = [
    `UID:${code}`,
    `DTSTAMP:${start}`,
    `DTSTART:${start}`,
    `DURATION:PT${minutes}M`,
    `SUMMARY:Study room ${room.name}`,
  ];
  return [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'PRODID:-//Study rooms//EN',
    'BEGIN:VEVENT',
    ...event,
    'END:VEVENT',
    'END:VCALENDAR',
    '',
  ].join('\r\n');
}
