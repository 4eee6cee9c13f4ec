/** The part of the app that its repository holds. It is settings and a template, so that no edit can run as code. */
export const appFiles = {
  'app/calendar.json': `{
  "about": "How a booking becomes a calendar event",
  "bookedTimesAreIn": "UTC",
  "minutes": 60
}
`,
  'app/ticket.html': `<dt>Room</dt><dd>{{room}}</dd>
<dt>For</dt><dd>{{name}}</dd>
<dt>When</dt><dd>{{date}} at <span class="time">{{time}}</span></dd>
`,
};
