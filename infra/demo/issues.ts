import { calendarSettings, ticketTemplate } from './app/files.ts';

interface DemoIssue {
  title: string;
  description: string;
  edits: Record<string, string>;
}

/** The three issues that the demo's deploy ships, as a team would write them, and what each one's merge request changes. */
export const demoIssues: DemoIssue[] = [
  {
    title: 'Booking a room shows a ticket',
    edits: { 'app/ticket.html': ticketTemplate },
    description: `Members want something to show at the desk.

## Acceptance criteria
- [ ] Booking shows a ticket with the room and the name
  - Open /rooms
  - Click "Book Banyan"
  - Fill "Name" with "Reader [[unique]]"
  - Select "16:00" in "Time"
  - Click "Confirm booking"
  - See "Banyan" in region "Ticket"
  - See "Reader [[unique]]" in region "Ticket"`,
  },
  {
    title: 'Add to calendar starts at the booked time',
    edits: {
      'app/calendar.json': calendarSettings,
      'CHANGELOG.md': '- Bookings can be added to a calendar.\n',
    },
    description: `People forget their bookings.

## Acceptance criteria
- [ ] The calendar event starts at the booked time
  - Open /rooms/lotus
  - Fill "Name" with "Reader [[unique]]"
  - Select "18:00" in "Time"
  - Click "Confirm booking"
  - Remember css ".ticket .time" as time
  - Download link "Add to calendar" as ics
  - See an event in file ics starting [[time]] in Asia/Kolkata`,
  },
  {
    title: 'Text the librarian when a room is booked',
    edits: { 'app/desk.json': '{ "text": true }\n' },
    description: `The desk has to unlock the room in time.

## Acceptance criteria
- [ ] The librarian gets a text message`,
  },
];

export const laterIssue: DemoIssue = {
  title: 'Show the later closing time',
  edits: { 'app/hours.json': '{ "closes": "22:00" }\n' },
  description: `The library stays open an hour longer from this term.

## Acceptance criteria
- [ ] The header says "open until 22:00"`,
};
