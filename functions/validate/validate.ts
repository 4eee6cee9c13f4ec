import { isUtf8 } from 'node:buffer';
import { type Call, json, type Route } from '../../shared/function/wrapper.ts';
import { NOT_UTF8 } from '../../shared/input/problem.ts';
import { validateFile, validationReport } from '../../shared/issue/validate-file.ts';
import { refused } from '../../shared/plan/review-plan.ts';

const MAX_BYTES = 1024 * 1024;

/** Answers as `proof validate --json` does. It knows no project, so it has nothing to give away. */
export function validate(): Route[] {
  async function handle({ url, headers, body }: Call) {
    const file =
      url.searchParams.get('file') ??
      (headers['content-type']?.includes('markdown') ? 'issue.md' : 'plan.yml');
    const origins = url.searchParams.getAll('origin').flatMap((origin) => URL.parse(origin)?.origin ?? []);
    const validation = isUtf8(body)
      ? await validateFile(file, new TextDecoder().decode(body), { origins })
      : refused('the file', NOT_UTF8);
    const report = validationReport([{ file, ...validation }]);
    return json(report, report.valid ? 200 : 422);
  }
  return [{ method: 'POST', path: '/', public: true, maxBytes: MAX_BYTES, handle }];
}
