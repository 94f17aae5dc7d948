import assert from 'node:assert/strict';
import { exportView, offlinePage, webviewPage } from '../../media/export/index.ts';
import type { Embedded } from '../../media/model/messages.ts';
import { selectTask } from '../../media/model/selection.ts';
import { FIRST_VIEWPOINT, type Viewpoint } from '../../media/model/viewpoint.ts';
import { VIEWS, type View } from '../../media/model/view.ts';
import { FOLDED, large, modelOf, named, sceneOf, setting } from './support.ts';

const NAME = '</script><b a="1">&`x`]-->|%%$$\u0001';
const quoted = JSON.stringify(NAME);
const AWKWARD = `job ${quoted}\nsource (kafka, label: ${quoted}, slotSharingGroup: ${quoted}) |> keyBy(k) |> sink (print, label: "end")`;

const fileOf = (text: string) => ({ uri: 'job.sluice', name: 'job.sluice', snapshot: modelOf(text).snapshot });

describe('SVG', () => {
  it('keeps names as text in every view', () => {
    for (const view of VIEWS) {
      const svg = exportView(fileOf(AWKWARD), { ...FIRST_VIEWPOINT, view }, 'svg')!;
      const tags = new Set([...svg.matchAll(/<\/?(\w*)/g)].map((match) => match[1]));
      assert.deepEqual(
        [...tags].filter((tag) => !/^(svg|title|style|rect|text|g|path|circle)$/.test(tag!)),
        [],
        view,
      );
      assert.match(svg, /&lt;\/script>/);
      assert.doesNotMatch(svg.replaceAll('\n', ''), /\p{Cc}|&(?!lt;|amp;|quot;)/u);
    }
  });

  it('has no `]]>`, which XML forbids in text', () => {
    for (const view of VIEWS) {
      const svg = exportView(fileOf('job "a]]>"\nsource (label: "b]]>") |> map'), { ...FIRST_VIEWPOINT, view }, 'svg')!;
      assert.deepEqual([svg.includes(']]>'), svg.includes('a]]&gt;')], [false, true], view);
    }
  });

  it('needs no theme, and carries the totals and the notes', () => {
    const svg = exportView(fileOf(named('batch-adaptive')), FIRST_VIEWPOINT, 'svg')!;
    assert.doesNotMatch(svg, /var\(/);
    assert.match(svg, /at most 3 tasks.*adaptive batch scheduler/s);
  });

  it('shows the settings that are being tried, and says so, as Mermaid does', () => {
    const viewpoint: Viewpoint = { view: 'tasks', whatIf: [setting('parallelism.default', 7)] };
    for (const format of ['svg', 'mermaid'] as const) {
      const file = fileOf(named('socket-word-count'));
      const drawing = exportView(file, viewpoint, format)!;
      assert.match(drawing, /× 7/);
      assert.match(drawing, /What if: parallelism.default: 7\. This is not the job as it stands/);
      assert.doesNotMatch(exportView(file, FIRST_VIEWPOINT, format)!, /what.if/i);
    }
  });

  it('says when it is out of date, as Mermaid does', () => {
    const file = { ...fileOf('source a |> map'), notice: { text: 'The jar has changed.', isOutdated: true } };
    for (const format of ['svg', 'mermaid'] as const)
      assert.match(exportView(file, FIRST_VIEWPOINT, format)!, /The jar has changed/);
  });

  it('shows the phase that the panel shows', () => {
    const model = modelOf(named('batch-stages'));
    const selection = selectTask(
      model,
      model.plan.jobGraph.vertices.find(({ name }) => name === 'join')!,
    );
    for (const phase of [undefined, 0, 2]) {
      const svg = exportView(fileOf(named('batch-stages')), { view: 'slots', whatIf: [], selection, phase }, 'svg')!;
      assert.ok(svg.includes(sceneOf(model, 'slots', selection, { phase }).headline!), `${phase}`);
    }
  });

  it('is unfolded, and says so where it is too large for that', () => {
    const svgOf = (text: string, view: View) => exportView(fileOf(text), { ...FIRST_VIEWPOINT, view }, 'svg')!;
    for (const view of VIEWS) assert.doesNotMatch(svgOf(FOLDED, view), /target fold|stay folded/, view);
    assert.match(
      svgOf(large('wide'), 'slots'),
      /Parts stay folded: this job has 20,000 subtasks.*10,000 TaskManagers/s,
    );
  });

  it('does not promise that a job fits whose slot sharing groups are unknown', () => {
    const svgOf = (header: string) =>
      exportView(fileOf(`job "j" (taskManagers: 1${header})\nsource |> map`), FIRST_VIEWPOINT, 'svg')!;
    assert.match(svgOf(''), /Fits 1 TaskManager with 1 slot\./);
    assert.match(svgOf(', imported: executionPlan'), /Fits 1 TaskManager with 1 slot, unless it has slot/);
  });

  it('is not made of an empty file', () => assert.equal(exportView(fileOf(''), FIRST_VIEWPOINT, 'svg'), undefined));
});

describe('Mermaid', () => {
  it('puts operators inside their tasks', () => {
    const text = 'source a (kafka) |> map m |> keyBy(k) |> reduce r (parallelism: 2)';
    assert.deepEqual(exportView(fileOf(text), FIRST_VIEWPOINT, 'mermaid')!.split('\n'), [
      'flowchart TD',
      '  subgraph task0["Task 1 · × 1"]',
      '    op0["Source: a"]',
      '    op1["m"]',
      '  end',
      '  subgraph task1["Task 2 · × 2"]',
      '    op2["r"]',
      '  end',
      '  op0 ==> op1',
      '  op1 -->|"HASH"| op2',
      '',
    ]);
  });

  it('keeps names as text', () => {
    const [, label] = /op0\["(.*)"\]/.exec(exportView(fileOf(AWKWARD), FIRST_VIEWPOINT, 'mermaid')!)!;
    assert.doesNotMatch(label!, /[<>"`&|%$\]]/);
    const decoded = label!.replace(/#(\d+);/g, (_, point) => String.fromCodePoint(Number(point)));
    assert.equal(decoded, `Source: ${NAME.replace('\u0001', '')}`);
    const words = exportView(fileOf('source |> map (label: "1. www.a direction LR")'), FIRST_VIEWPOINT, 'mermaid')!;
    assert.ok(words.includes('["1#46; www#46;a direction#32;LR"]'), words);
  });
});

describe('a drawing that is too large', () => {
  const lines = (length: number, line: (index: number) => string) => Array.from({ length }, (_, index) => line(index));

  it('is refused as a file, and replaced by a note in the panel', () => {
    const names = lines(150, (index) => `s${index}`);
    const text = [...names.map((name) => `source ${name}`), `union u(${names.join()})`, ...names.map(() => 'u |> map')];
    const model = modelOf(text.join('\n'));
    const file = { uri: '', name: '', snapshot: model.snapshot };
    const refusal = /This job has 22,500 edges.*, and Sluice's limit for a drawing is 20,000\./;
    for (const view of ['operators', 'tasks', 'subtasks', 'failover'] as const) {
      assert.throws(() => exportView(file, { ...FIRST_VIEWPOINT, view }, 'svg'), refusal);
      assert.match(sceneOf(model, view).headline!, refusal);
    }
    assert.throws(() => exportView(file, FIRST_VIEWPOINT, 'mermaid'), refusal);
    assert.match(exportView(file, { ...FIRST_VIEWPOINT, view: 'slots' }, 'svg')!, /TaskManager/);
  });

  it('is refused as an SVG file if it has too many parts', () => {
    const file = fileOf(
      ['config { parallelism.default: 8 }', 'source', ...lines(6000, () => '|> shuffle |> map')].join('\n'),
    );
    assert.throws(() => exportView(file, { ...FIRST_VIEWPOINT, view: 'subtasks' }, 'svg'), /SVG file is 75,000/);
  });
});

describe('the page', () => {
  it('holds the job as data that cannot end its element', () => {
    const embedded: Embedded = { file: fileOf(AWKWARD), viewpoint: FIRST_VIEWPOINT };
    const page = offlinePage(embedded, { script: 'start()', style: 'b{}' }, 'n0nce');
    assert.equal(page.match(/<\/script>/g)!.length, 2);
    assert.doesNotMatch(page, /<b |[^\P{Cc}\n]/u);
    assert.deepEqual(JSON.parse(/id="job">(.*?)<\/script>/.exec(page)![1]!), embedded);
  });

  it('allows only its own script and styles', () => {
    const page = webviewPage({ script: 'panel.js', style: 'panel.css' }, 'n0nce');
    assert.match(page, /default-src 'none'; img-src data:; style-src 'nonce-n0nce'; script-src 'nonce-n0nce';/);
    assert.doesNotMatch(page, /unsafe-/);
  });
});
