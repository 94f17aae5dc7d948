import assert from 'node:assert/strict';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { Picture } from '../../media/drawing/Picture.tsx';
import type { Scene, SceneContext } from '../../media/drawing/scene.ts';
import { hasJob, Model } from '../../media/model/model.ts';
import { resolve, type Selection } from '../../media/model/selection.ts';
import { drawScene } from '../../media/views/index.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import type { WhatIf } from '../../server/protocol.ts';
import type { View } from '../../media/model/view.ts';
import { snapshotOf } from '../../server/panel/snapshot.ts';
import { readFixture } from '../support/paths.ts';

export const named = (name: string) => readFixture('corpus', 'named', `${name}.sluice`);

export const large = (name: string) => readFixture('corpus', 'large', `${name}.sluice`);

/** Through JSON, as it reaches the panel. */
export function modelOf(text: string, { whatIf, baseline }: { whatIf?: WhatIf; baseline?: string } = {}): Model {
  const sent = snapshotOf(analyzeText(text), baseline === undefined ? undefined : analyzeText(baseline));
  const snapshot = JSON.parse(JSON.stringify(sent)) as typeof sent;
  assert.ok(hasJob(snapshot));
  return new Model(snapshot, whatIf);
}

export function sceneOf(model: Model, view: View, selection?: Selection, more: Partial<SceneContext> = {}): Scene {
  return drawScene(view, { model, focus: resolve(model, selection), width: 568, ...more });
}

export const markupOf = ({ items }: Scene) => renderToString(h(Picture, { items }));

/** What is written in the picture, in the order in which it is drawn. */
export const textsOf = (scene: Scene) => [...markupOf(scene).matchAll(/<text[^>]*>([^<]+)/g)].map((match) => match[1]!);

export const targetsOf = ({ items }: Scene) => items.flatMap((item) => item.targets ?? []);

export function assertShows(scene: Scene, ...wanted: string[]): void {
  const texts = textsOf(scene);
  assert.deepEqual(
    wanted.filter((text) => !texts.includes(text)),
    [],
    `among: ${texts.join(' | ')}`,
  );
}
