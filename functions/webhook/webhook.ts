import { alertIfTokenRefused } from '../../shared/alert/alert.ts';
import { type Config, wakesCompass } from '../../shared/config/config.ts';
import type { ForgeEvent, JobTokens, Webhooks } from '../../shared/forge/forge.ts';
import { once } from '../../shared/function/once.ts';
import { type Call, json, type Route } from '../../shared/function/wrapper.ts';
import { messageOf } from '../../shared/input/problem.ts';
import type { Queue } from '../../shared/queue/queue.ts';
import { admitJob } from './job.ts';
import { route } from './route.ts';
import { missedEvents, type SweepParts } from './sweep.ts';

/** The most that GitLab sends. Refusing a body counts against the hook, and four refusals pause it. */
const MAX_BYTES = 25 * 1024 * 1024;

interface Parts {
  config: Config;
  webhooks: Webhooks;
  jobTokens: JobTokens;
  queue: Queue;
  /** Only the sweep and CI jobs need these, so a webhook doesn't wait for them to load. */
  openForSweep(): Promise<SweepParts>;
}

export function webhook({ config, webhooks, jobTokens, queue, openForSweep }: Parts): Route[] {
  const opened = once(openForSweep);

  async function accept(event: ForgeEvent | undefined, { log }: Call): Promise<boolean> {
    const errands = event ? route(event, config) : [];
    for (const { to, task } of errands) {
      await queue.enqueue(to, task);
      log('INFO', 'Event accepted', { project: task.project, about: task.about });
    }
    return errands.length > 0;
  }

  async function receive(call: Call) {
    if (!webhooks.isAuthentic(call.headers, call.body))
      return json({ error: 'Wrong signature or token' }, 401);
    return json({ accepted: await accept(webhooks.read(call.body), call) });
  }

  async function receiveJob({ headers }: Call) {
    const forge = async () => (await opened()).forge;
    const answer = await admitJob({ config, jobTokens, forge }, headers.authorization ?? '');
    if ('error' in answer) return json({ error: answer.error }, answer.status);
    await queue.enqueue('guard', answer);
    return json({ accepted: true });
  }

  async function sweep(call: Call) {
    const sweepParts = await opened();
    let failures = 0;
    for (const project of config.projects) {
      try {
        // Named by the hour, so that it runs once in each.
        const hour = new Date().toISOString().slice(0, 13);
        await queue.enqueue('clerk', { about: 'watch', project: project.id, hour, turn: 0 });
        if (project.coldstart) {
          const reason = new Date().toISOString().slice(0, 16);
          await queue.enqueue('coldstart', { about: 'sweep', project: project.id, reason, turn: 0 });
        }
        if (wakesCompass(project, 'conflict') || wakesCompass(project, 'weekly'))
          await queue.enqueue('compass', { about: 'sweep', project: project.id, reason: hour, turn: 0 });
        for (const event of await missedEvents(sweepParts, project)) await accept(event, call);
      } catch (error) {
        failures += 1;
        call.log('ERROR', 'Sweep failed', { project: project.id, error: messageOf(error) });
        await alertIfTokenRefused({ ...sweepParts, queue }, project.id, error);
      }
    }
    return json({ failures }, failures > 0 ? 502 : 200);
  }

  return [
    { method: 'POST', path: '/', public: true, maxBytes: MAX_BYTES, handle: receive },
    { method: 'POST', path: '/guard', public: true, handle: receiveJob },
    { method: 'POST', path: '/sweep', handle: sweep },
  ];
}
