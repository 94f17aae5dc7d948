import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findingsOf } from './support/check.ts';
import { ROOT } from './support/paths.ts';

const pagesIn = (folder: string) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith('.md') ? [join(folder, name)] : []));
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const jobsOn = (page: string) => Array.from(read(page).matchAll(/^```sluice\r?\n([^]*?)^```$/gm), ([, text]) => text!);
const anchorsOn = (page: string) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the manual', () => {
  const pages = ['README.md', ...pagesIn('docs'), ...pagesIn(join('media', 'walkthrough'))];

  it('links only to what exists', () => {
    for (const page of pages)
      for (const [link, path, anchor] of read(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)) {
        const target = path ? join(dirname(page), path) : page;
        assert.ok(
          existsSync(join(ROOT, target)) && (!anchor || anchorsOn(target).includes(anchor)),
          `${page}: ${link}`,
        );
      }
  });

  it('names only files and folders that exist, in the architecture', () => {
    const named = read(join('docs', 'architecture.md')).matchAll(
      /`((?:client|server|grammar|jvm|media|scripts|test)\/[\w./-]*)`/g,
    );
    const paths = Array.from(named, ([, path]) => path!).filter((path) => !path.includes('CODE'));
    assert.ok(paths.length > 30);
    assert.deepEqual(
      paths.filter((path) => !existsSync(join(ROOT, path))),
      [],
    );
  });

  it('shows jobs without errors, outside the page of findings', () => {
    for (const text of pages.filter((page) => !page.endsWith('rules.md')).flatMap(jobsOn))
      assert.deepEqual(
        findingsOf(text)
          .filter(({ severity }) => severity === 'error')
          .map(({ message }) => message),
        [],
        text,
      );
  });

  it("says of the README's job what Sluice does", () =>
    assert.match(
      findingsOf(jobsOn('README.md')[0]!)
        .map(({ message }) => message)
        .join('\n'),
      /^.*leaves 36 .*never fires.*\n.*41% more.*\n.*cannot chain to `out`.*$/,
    ));
});
