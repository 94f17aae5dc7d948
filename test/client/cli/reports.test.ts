/** What the reports of `sluice check` say to machines, and what they keep from everyone. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Log, Result } from 'sarif';
import { findingsText } from '../../../server/export/reports/findingsText.ts';
import { sarifLog } from '../../../server/export/reports/sarif.ts';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { RULES } from '../../../server/rules/index.ts';
import { sluice, TERMINAL } from '../../support/cli.ts';
import { tempFolder } from '../../support/paths.ts';

const WARNS = 'source a (uid: "a")\n  |> map b (parallelism: 2)\n';

describe('an unreadable file', () => {
  const run = (command: string, format: string) => {
    const { status, stdout, stderr } = sluice([command, 'gone.sluice', '--format', format], { cwd: tempFolder() });
    assert.deepEqual([status, stderr], [2, 'sluice: cannot read gone.sluice: no such file or directory\n']);
    return stdout;
  };

  it('is an error in every report', () => {
    const { summary, diagnostics } = JSON.parse(run('check', 'json'));
    assert.deepEqual([summary, diagnostics[0].file], [{ files: 1, errors: 1, warnings: 0 }, 'gone.sluice']);
    const [result] = (JSON.parse(run('check', 'sarif')) as Log).runs[0]!.results!;
    assert.deepEqual([result!.ruleId, result!.level], ['unreadable-file', 'error']);
    assert.match(run('check', 'github'), /^::error file=gone\.sluice,.*title=unreadable-file::cannot read/);
    assert.equal(JSON.parse(run('plan', 'json')).diagnostics[0].code, 'unreadable-file');
  });
});

describe('paths for code hosts', () => {
  const pathsFrom = (cwd: string, file: string, GITHUB_WORKSPACE = '') => {
    const report = (format: string) =>
      sluice(['check', file, '--format', format], { cwd, env: { GITHUB_WORKSPACE } }).stdout;
    const [result] = (JSON.parse(report('sarif')) as Log).runs[0]!.results!;
    return [
      result!.locations![0]!.physicalLocation!.artifactLocation!.uri,
      /file=(.*?),line/.exec(report('github'))![1],
    ];
  };

  it("start at the repository's root, wherever the command runs", () => {
    const root = tempFolder({
      '.git/HEAD': '',
      'jobs/a#[1].sluice': WARNS,
      'module/.git': '',
      'module/b.sluice': WARNS,
    });
    const expected = ['jobs/a%23%5B1%5D.sluice', 'jobs/a#[1].sluice'];
    assert.deepEqual(pathsFrom(join(root, 'jobs'), 'a#[1].sluice'), expected);
    assert.deepEqual(pathsFrom(tempFolder(), join(root, 'jobs')), expected);
    assert.deepEqual(pathsFrom(root, 'module'), ['module/b.sluice', 'module/b.sluice']);
  });

  it("start at GitHub's workspace if there is no repository, and else are absolute", () => {
    const root = tempFolder({ 'jobs/[a].sluice': WARNS });
    assert.deepEqual(pathsFrom(join(root, 'jobs'), '.', root), ['jobs/%5Ba%5D.sluice', 'jobs/[a].sluice']);
    assert.match(pathsFrom(tempFolder(), root)[0]!, /^file:\/\/\/.*sluice%20test-\w+\/jobs\/%5Ba%5D\.sluice$/);
  });
});

describe('SARIF', () => {
  const logOf = (codes: string[], message: string) => {
    const place = { uri: 'a.sluice', start: 0, end: 0 };
    const findings = codes.map((code) => ({
      code,
      severity: 'error' as const,
      message,
      place,
      related: [{ message, place }],
    }));
    return sarifLog([{ path: 'a.sluice', text: '', findings }], TERMINAL).runs[0]!;
  };

  it('makes no placeholder and no link of the text in a message', () => {
    const [{ message, relatedLocations }] = logOf(['syntax-error'], String.raw`{0} [a](1) \[`).results as [Result];
    assert.equal(message.text, String.raw`{{0}} \[a\](1) \\\[`);
    assert.equal(relatedLocations![0]!.message!.text, message.text);
  });

  it('describes every rule as GitHub requires', () => {
    const { rules } = logOf(
      RULES.map(({ code }) => code),
      'x',
    ).tool.driver;
    assert.equal(rules!.length, RULES.length);
    for (const { id, shortDescription, fullDescription, help } of rules!) {
      for (const text of [shortDescription?.text, fullDescription?.text]) assert.match(text ?? '', /^.{10,1024}$/, id);
      assert.doesNotMatch(`${help!.text} ${help!.markdown}`, /\]\([\w-]*(?:\.md|#)/, id);
    }
  });
});

describe('a finding beside a secret', () => {
  const SOURCES = {
    'on the line of a config entry': 'config { s3.secret-key: hunter2, parallelism.default: x }\nsource a',
    'under a key that Flink does not read':
      'config {\n  fs.azure.account.key.a.net: hunter2\n  state.backend.typ: x\n}\nsource a (x: 1)',
    'in a nested block': 'config {\n  my:\n    private-key: |\n      hunter2\n     hunter2: [\n}\nsource a',
    'in YAML that does not parse': 'config {\n  a: 1\n  s3.secret-key = hunter2\n  b: 2\n}\nsource a',
    'given twice': 'config {\n  s3.secret-key: hunter2\n  s3.secret-key: hunter2\n}\nsource a (x: 1)',
    'among the options': `source a (kafka, parallelism: x, "sasl.jaas.config": "M required password='hunter2';")`,
    'in the options of a union': 'union(source (kafka, "ssl.key.password": "hunter2", x: 1), source b)',
    'that is not closed': 'source a (kafka, "ssl.key.password": "hunter2)',
    'in a constant': 'const dbPassword = "hunter2" x\nsource a',
    'in a constant that a connector takes': 'const k = "hunter2" x\nsource a (kafka, "ssl.key.password": k)',
    'after a missing colon': 'source a (kafka, "ssl.key.password" "hunter2")',
    'without its quotes': 'source a (kafka, "ssl.key.password": hunter2)',
    'in a constant with a colon': 'const password: "hunter2"\nsource a',
    'in a constant without quotes': 'const password = hunter2\nsource a',
    'joined to its key': 'config {\n  s3.secret-key=hunter2\n}\nsource a',
    'joined to its key by a colon': 'config {\n  a: 1\n  s3.secret-key:hunter2\n}\nsource a',
    'that YAML takes for an alias': 'config {\n  s3.secret-key: *hunter2\n}\nsource a',
    'that YAML takes for a block': 'config {\n  s3.secret-key: >hunter2\n}\nsource a',
    'in a URL': 'source a (file, x: 1, path: "ftp://me:hunter2@host/a")',
    'in a comment': 'source a (x: 1) // password=hunter2',
    'of which only the end is in sight': `source a (kafka, "ssl.key.password": "${'hunter2'.repeat(200)}", x: 1)`,
    'after a line separator': 'source a (x: 1) // \u2028 password=hunter2',
  };
  for (const [where, text] of Object.entries(SOURCES))
    it(`does not show one ${where}`, () => {
      const shown = findingsText('a.sluice', analyzeText(text), TERMINAL.paint);
      assert.match(shown, /> \d \|/);
      assert.doesNotMatch(shown, /unter/);
    });

  it('still points at the right place', () => {
    const shown = stripVTControlCharacters(
      findingsText('a', analyzeText('source (kafka, "password": "hunter2", x: 1)'), TERMINAL.paint),
    );
    assert.ok(shown.includes(`| source (kafka, "password": "*******", x: 1)\n    | ${' '.repeat(38)}^\n`), shown);
  });
});
