import { renderToString } from 'preact-render-to-string';
import { describeTotals } from '../../server/explain/slots.ts';
import { LimitExceeded } from '../../server/flink/limits.ts';
import type { View } from '../model/view.ts';
import { grouped } from '../../server/text/wording.ts';
import { Picture } from '../drawing/Picture.tsx';
import type { SceneContext } from '../drawing/scene.ts';
import { drawingStyle } from '../drawing/style.ts';
import { FONT_SIZES, printable, Text, wrap } from '../drawing/Text.tsx';
import { kindOfJob, withoutBackticks } from '../words/labels.ts';
import { notesOn } from '../words/notes.ts';
import { drawScene, titleOf } from '../views/index.ts';

const MARGIN = 20;
const LINE = 15;
const NARROWEST = 440;
/** Boxes, lines, labels and tooltips. The panel draws only those in sight, but a file has them all. */
const MOST_PARTS = 75_000;

/** A view as a file that stands alone: the picture, below what the panel says around it. */
export function toSvg(name: string, view: View, context: SceneContext): string {
  const { model } = context;
  const { job, summary } = model.plan;
  const scene = drawScene(view, context);
  const parts = scene.items.reduce((sum, { targets = [] }) => sum + 1 + targets.length, 0);
  if (parts > MOST_PARTS)
    throw new LimitExceeded(
      `This view has ${grouped(parts)} parts, and Sluice's limit for an SVG file is ${grouped(MOST_PARTS)}.`,
    );
  const width = Math.ceil(Math.max(NARROWEST, scene.width));
  const title = `${job.name ?? name}: ${titleOf(view)}`;
  const lines = [
    `${kindOfJob(model)} · ${describeTotals(summary, model.isBound)}`,
    model.answer.text,
    ...notesOn(model),
    ...(scene.headline ? [scene.headline] : []),
  ].flatMap((line) => wrap(withoutBackticks(line), width, FONT_SIZES.small));
  const top = 2 * MARGIN + (lines.length + 1) * LINE;
  const size = { width: width + 2 * MARGIN, height: Math.ceil(top + scene.height + MARGIN) };
  const markup = renderToString(
    <svg xmlns="http://www.w3.org/2000/svg" {...size} viewBox={`0 0 ${size.width} ${size.height}`} class="drawing">
      <title>{printable(title)}</title>
      <style dangerouslySetInnerHTML={{ __html: drawingStyle('plain') }} />
      <rect {...size} class="paper" />
      <Text x={MARGIN} y={MARGIN} width={width} strong>
        {title}
      </Text>
      {lines.map((line, place) => (
        <Text x={MARGIN} y={MARGIN + 4 + (place + 1) * LINE} width={width} small class="muted">
          {line}
        </Text>
      ))}
      <g transform={`translate(${MARGIN + Math.round((width - scene.width) / 2)} ${top})`}>
        <Picture items={scene.items} />
      </g>
    </svg>,
  );
  // The renderer is for HTML, which allows this in text. XML does not.
  return `${markup.replaceAll(']]>', ']]&gt;')}\n`;
}
