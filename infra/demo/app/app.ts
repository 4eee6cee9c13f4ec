import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { DateTime } from 'luxon';
import * as z from 'zod';
import { listen } from '../../local/listen.ts';
import { type Booking, formPage, type Room, roomsPage, ticketPage } from './pages.ts';

export const LIBRARY_ZONE = 'Asia/Kolkata';
const SERVER_ZONE = 'UTC';

const rooms: Room[] = [
  { slug: 'banyan', name: 'Banyan', about: 'Four seats and a whiteboard', colour: '#7fae8e' },
  { slug: 'lotus', name: 'Lotus', about: 'Two seats by the window', colour: '#e3a08f' },
  { slug: 'monsoon', name: 'Monsoon', about: 'Eight seats and a screen', colour: '#84a7c4' },
];
const times = ['10:00', '14:00', '16:00', '18:00', '20:00'] as const;
const form = z.object({ name: z.string().min(1), date: z.iso.date(), time: z.enum(times) });

export interface Release {
  commit: string;
  /** The zone in which a booked time is read when its calendar file is written. */
  calendarZone?: string;
}

/** The study-room app. As first released it has a bug: it reads a booked time in the server's zone. */
export async function startApp(first: Release) {
  let release = first;
  const bookings = new Map<string, Booking>();
  const roomNamed = (slug: string) => rooms.find((room) => room.slug === slug);

  const app = new Hono();
  app.get('/version', (context) =>
    context.json({ commit: release.commit }, 200, { 'cache-control': 'no-store' }),
  );
  app.on('GET', ['/', '/rooms'], (context) => context.html(roomsPage(rooms)));
  app.get('/rooms/:slug', (context) => {
    const room = roomNamed(context.req.param('slug'));
    const tomorrow = DateTime.now().setZone(LIBRARY_ZONE).plus({ days: 1 }).toFormat('yyyy-MM-dd');
    return room ? context.html(formPage(room, times, tomorrow)) : context.notFound();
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
    return booking ? context.html(ticketPage(booking)) : context.notFound();
  });
  app.get('/bookings/:code/calendar', (context) => {
    const booking = bookings.get(context.req.param('code'));
    const headers = {
      'content-type': 'text/calendar',
      'content-disposition': 'attachment; filename="booking.ics"',
    };
    return booking
      ? context.body(calendarFile(booking, release.calendarZone ?? SERVER_ZONE), 200, headers)
      : context.notFound();
  });

  return {
    ...(await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }))),
    deploy(next: Release): void {
      release = next;
    },
  };
}

function calendarFile({ code, room, date, time }: Booking, zone: string): string {
  const start = DateTime.fromISO(`${date}T${time}`, { zone }).toUTC().toFormat("yyyyMMdd'T'HHmmss'Z'");
  const event = [
    `UID:${code}`,
    `DTSTAMP:${start}`,
    `DTSTART:${start}`,
    'DURATION:PT1H',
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
