import { accountNamed, originsOf } from '../../../shared/config/config.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { unknown } from '../../../shared/input/words.ts';
import { outlineLine } from '../../../shared/runner/outline-text.ts';
import type { OutlineNode } from '../../../shared/runner/runner.ts';
import type { Invocation } from '../options.ts';
import { checkedAddress, configOf, projectOf } from '../project.ts';
import { exitStatus, type Line, type Outcome, say } from '../terminal.ts';
import { withRunner } from '../with-runner.ts';

export default async function outline(invocation: Invocation): Promise<Outcome> {
  const {
    account,
    operands: [address = ''],
  } = invocation;
  const config = configOf(invocation);
  const configured = config && projectOf(config, invocation);
  const { origin } = new URL(checkedAddress(URL.parse(address, configured?.url)?.href ?? address));
  const site =
    configured && originsOf(configured).includes(origin)
      ? configured
      : projectOf(config, { ...invocation, url: origin });
  if (account && !accountNamed(site, account))
    throw new BadInput(
      `--account: ${unknown('account', account, Object.keys(site.accounts))} (accounts are set in proof.yml)`,
    );

  const answer = await withRunner((runner) => runner.outline({ site, address, account }));
  if ('failure' in answer) {
    say(answer.failure);
    return { status: exitStatus.undecided, json: { error: answer.failure }, lines: [] };
  }
  return {
    status: exitStatus.fine,
    json: answer,
    lines: [[['bold', answer.title], ` ${answer.url}`], ...answer.nodes.map(nodeLine)],
  };
}

function nodeLine(node: OutlineNode): Line {
  const [target, details] = outlineLine(node);
  return [target, ['dim', details]];
}
