/** The part of the app that its repository holds: settings and a template, so that no edit can run as code. */
export const firstFiles = {
  '.gitlab-ci.yml': `variables:
  CLOSING_TIME: "21:00"
`,
  'app/hours.json': '{ "closes": "21:00" }\n',
};

export const ticketTemplate = `<dt>Room</dt><dd>{{room}}</dd>
<dt>For</dt><dd>{{name}}</dd>
<dt>When</dt><dd>{{date}} at <span class="time">{{time}}</span></dd>
`;

/** With the bug: the library's clock is not UTC. */
export const calendarSettings = `{
  "about": "How a booking becomes a calendar event",
  "bookedTimesAreIn": "UTC",
  "minutes": 60
}
`;
