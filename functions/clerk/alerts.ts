import ky, { isHTTPError } from 'ky';
import { alerts } from '../../shared/alert/alert.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Log } from '../../shared/function/log.ts';
import { required } from '../../shared/function/settings.ts';
import { code, Markdown, md } from '../../shared/note/markdown.ts';
import { plainText, slackText } from '../../shared/note/render.ts';
import { fillText } from '../../shared/plan/values.ts';
import { type Environment, secretVariable } from '../../shared/secret/secrets.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';

export type Pager = (text: Markdown) => Promise<void>;

/** Posts to the alert webhook, as Slack takes it. With none configured, an alert is only logged and kept. */
export function webhookPager({ alerts }: Config, environment: Environment): Pager {
  return async (text) => {
    if (!alerts) return;
    const url = fillText(alerts.webhook, (value) =>
      'name' in value ? required(environment, secretVariable(value.name)) : '',
    );
    try {
      await ky.post(url, { json: { text: slackText(text) }, timeout: 20_000, retry: 0, redirect: 'error' });
    } catch (error) {
      // The error itself names the address, which is the secret.
      throw new Error(
        `The alert webhook ${isHTTPError(error) ? `answered ${error.response.status}` : 'could not be reached'}`,
      );
    }
  };
}

/** A crash between posting and recording sends it twice, which is better than never. */
export async function sendAlert(
  { store, pager }: { store: Store; pager: Pager },
  project: string,
  id: string,
  log: Log,
): Promise<void> {
  const records = table(store, alerts);
  const alert = await records.get(project, id);
  if (!alert || alert.sent) return;
  const text = new Markdown(alert.text);
  // First, since Cloud Monitoring watches for this when the webhook is broken.
  log('WARNING', 'Alert', { alert: id, text: plainText(text).split('\n')[0] });
  await pager(md`${code(project)}: ${text}`);
  await records.update([project, id], () => ({ ...alert, sent: true }));
}
