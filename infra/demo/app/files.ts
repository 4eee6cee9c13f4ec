import { readFileSync } from 'node:fs';

const template = (name: string) =>
  readFileSync(new URL(import.meta.resolve(`proof-of-done/infra/gitlab/${name}`)), 'utf8');

/** The part of the app that its repository holds: settings and a template, so that no edit can run as code. */
export const firstFiles = {
  '.gitlab-ci.yml': `include:
  - local: ci/pipeline.yml
  - local: ci/validate-plans.yml

variables:
  GCP_PROJECT: demo
  GCP_REGION: nowhere1
  SERVICE: rooms
  WORKLOAD_IDENTITY_PROVIDER: projects/1/locations/global/workloadIdentityPools/proof-gitlab/providers/gitlab
  DEPLOYER: deployer@demo.iam.gserviceaccount.com
  CLOSING_TIME: "21:00"
`,
  'ci/pipeline.yml': template('pipeline.yml'),
  'ci/validate-plans.yml': template('validate-plans.yml'),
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
