import type { Downloaded } from '../browser/download.ts';
import { mismatch, Stop } from '../stop.ts';

const MAX_PAGES = 200;

/** The text of a text file or a PDF. */
export async function textIn({ name, bytes }: Downloaded): Promise<string> {
  if (bytes.subarray(0, 1024).includes('%PDF-')) return pdfText(name, bytes);
  if (bytes.includes(0))
    throw new Stop('needs_person', `${name} is neither UTF-8 text nor a PDF, so its words can't be read`);
  const text = new TextDecoder().decode(bytes);
  // Calendars and contact cards break long lines anywhere, even inside a word.
  return /^BEGIN:V(CALENDAR|CARD)/i.test(text) ? text.replace(/\r?\n[ \t]/g, '') : text;
}

async function pdfText(name: string, bytes: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(() => {
    throw mismatch(`${name} to be a PDF that opens`, 'it damaged or locked');
  });
  try {
    if (pdf.numPages > MAX_PAGES)
      throw new Stop('needs_person', `${name} is over the limit of ${MAX_PAGES} pages`);
    return (await extractText(pdf)).text.join('\n');
  } finally {
    await pdf.loadingTask.destroy();
  }
}
