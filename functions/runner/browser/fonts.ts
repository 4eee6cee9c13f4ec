import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '../../../shared/blobs/blobs.ts';

// biome-ignore format: a word list reads best as a paragraph
const families = [
  'noto-sans', 'noto-serif', 'noto-sans-mono', 'noto-sans-sc', 'nanum-gothic', 'noto-color-emoji',
  'noto-sans-symbols-2', 'noto-sans-math', 'noto-sans-arabic', 'noto-sans-hebrew', 'noto-sans-thai',
  'noto-sans-devanagari', 'noto-sans-bengali', 'noto-sans-tamil', 'noto-sans-telugu', 'noto-sans-gujarati',
  'noto-sans-kannada', 'noto-sans-malayalam', 'noto-sans-gurmukhi',
];
const styles = ['400Regular', '400Regular_Italic', '700Bold'];

const standIns = {
  'Noto Sans': ['sans-serif', 'sans', 'system-ui', 'Arial', 'Helvetica'],
  'Noto Serif': ['serif', 'Times', 'Times New Roman', 'Georgia'],
  'Noto Sans Mono': ['monospace', 'Courier', 'Courier New'],
};

/** The path of a fontconfig file that names our fonts alone, so that a page looks the same on every machine. */
export async function fontConfig(cache: string): Promise<string> {
  const text = (path: string) => path.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const folders = families
    .map((family) => import.meta.resolve(`@expo-google-fonts/${family}/package.json`))
    .flatMap((manifest) => styles.map((style) => fileURLToPath(new URL(style, manifest))))
    .filter(existsSync);
  const aliases = Object.entries(standIns).flatMap(([ours, names]) =>
    names.map(
      (name) =>
        `<alias binding="same"><family>${name}</family><prefer><family>${ours}</family></prefer></alias>`,
    ),
  );
  const config = [
    '<fontconfig>',
    ...folders.map((folder) => `<dir>${text(folder)}</dir>`),
    `<cachedir>${text(join(cache, 'fontconfig'))}</cachedir>`,
    ...aliases,
    '<match><edit name="family" mode="append_last"><string>Noto Sans</string></edit></match>',
    '</fontconfig>',
  ].join('\n');

  const file = join(cache, `fonts-${sha256(config).slice(0, 16)}.conf`);
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, config);
    await rename(draft, file);
  }
  return file;
}
