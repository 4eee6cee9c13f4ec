import { runtimeWords, type Setup } from '../../shared/coldstart/plan.ts';
import type { ColdStart } from '../../shared/coldstart/records.ts';
import { type Attempt, verdictWords } from '../../shared/coldstart/trial.ts';
import { bullets, code, joined, link, Markdown, md, paragraphs } from '../../shared/note/markdown.ts';
import { PLAN_FILE } from './files/files.ts';
import { UNREADABLE } from './plan/snapshot.ts';

const RETRY = code('@cold-start retry');

/** Our sentences may hold a name from a log or a plan. One with only words and numbers in it can do nothing in a note. */
function sentence(text: string): Markdown {
  return /^[a-z\d ,.']+$/i.test(text) && !/\.[a-z]/i.test(text) ? new Markdown(text) : code(text);
}

export function planNote(
  { runtime, package_manager, system_packages, services, variables, steps }: Setup,
  unread: string[] = [],
): Markdown {
  const needs = [
    { ...runtime, name: runtimeWords(runtime) },
    package_manager,
    ...system_packages,
    ...services,
    ...variables,
  ];
  return paragraphs(
    md`Cold Start runs this project's setup from nothing, in CI. It never merges.`,
    md`**It needs**`,
    bullets(needs.map(({ name, source }) => md`${code(name)}, from ${code(source)}`)),
    md`**Its first try**`,
    joined(
      steps.map(({ run, source }, at) => md`${at + 1}. ${code(run)}, from ${code(source)}`),
      '\n',
    ),
    unread.length > 0 &&
      paragraphs(
        md`**It couldn't read**`,
        bullets(unread.map((path) => code(path))),
        md`The plan leaves out what they say. Such a file ${new Markdown(UNREADABLE)}.`,
      ),
    md`To change that, edit ${code(PLAN_FILE)} on this branch and comment ${RETRY}. ${code('@cold-start stop')} ends the run.`,
  );
}

export function attemptNote({ setup, steps, diagnosis, fix }: Attempt, number: number): Markdown {
  const failed = setup.steps[steps.indexOf('failed')];
  return paragraphs(
    md`**Attempt ${number} failed**${failed && md` at ${code(failed.run)}`}, on ${code(runtimeWords(setup.runtime))}.`,
    diagnosis &&
      md`Cause: ${code(diagnosis.kind)}. Line ${diagnosis.evidence.line} of the job's log says:\n\n> ${code(diagnosis.evidence.text)}`,
    fix &&
      md`**Fix${fix.byModel && md`, from a model's diagnosis`}:** ${code(fix.what)}. ${sentence(fix.why)}`,
  );
}

/** How a run stands. It quotes no log, since more people may read this than may read logs. */
export function standingNote(
  { stage, trial: { attempts, ending }, mergeRequest }: ColdStart,
  page: string | undefined,
): Markdown {
  const links = joined(
    [
      mergeRequest !== undefined && md`!${mergeRequest}`,
      page !== undefined && link(md`Replay this run`, page),
    ],
    ' · ',
  );
  if (stage === 'waiting')
    return paragraphs(md`**Cold Start has a fix.** Comment ${RETRY} to have it tried.`, links);
  if (stage === 'packaging')
    return paragraphs(md`**The setup runs.** Cold Start is checking that its Dockerfile builds.`, links);
  if (!ending) return paragraphs(md`**Cold Start is on attempt ${attempts.length + 1}.**`, links);

  const verdict = md`**${new Markdown(verdictWords[ending.verdict])}.** ${sentence(ending.reason)}`;
  const needsValue = attempts.at(-1)?.diagnosis?.kind === 'missing_variable';
  if (ending.verdict === 'needs_person')
    return paragraphs(
      verdict,
      needsValue &&
        md`Set it in the project's CI/CD variables, and list it under ${code('variables')} in ${code(PLAN_FILE)}, as ${code('- { name: NAME, from_ci: true }')}.`,
      mergeRequest !== undefined && md`When it is seen to on the run's branch, comment ${RETRY}.`,
      links,
    );
  const fixes = attempts.flatMap(({ fix }) => (fix ? [code(fix.what)] : []));
  return paragraphs(
    verdict,
    fixes.length > 0 && paragraphs(md`Fixes:`, bullets(fixes)),
    ending.disproved.length > 0 &&
      paragraphs(
        md`The run disproved these lines, and left them as they are:`,
        bullets(ending.disproved.map(({ source, why }) => md`${code(source)}: ${sentence(why)}`)),
      ),
    links,
  );
}
