/** A picture as a list of boxes that can draw themselves, so that only those in sight have to. Drawing is pure. */
import type { ComponentChildren } from 'preact';
import type { Fact } from '../words/facts.ts';
import type { Box, Size } from '../layout/geometry.ts';
import type { Layouts } from '../layout/layOut.ts';
import type { Fold } from '../model/folds.ts';
import type { Model } from '../model/model.ts';
import type { Focus, Selection } from '../model/selection.ts';
import type { Viewpoint } from '../model/viewpoint.ts';

/** Something to click on or move to with the arrow keys. */
export interface Target {
  box: Box;
  /** Unset where it stands for things that are not drawn, such as "and 53 more". */
  selection?: Selection;
  /** What a click on it unfolds. */
  fold?: Fold;
  /** Its tooltip, and what a screen reader says. */
  label: string;
  selected: boolean;
}

export interface Item {
  box: Box;
  draw(): ComponentChildren;
  /** Later ones lie on top. */
  targets?: Target[];
  /** What stands for it when it is too small to read: a path, drawn as one with all others of its class. */
  sketch?: { class: string; path(): string; name?: string };
}

export interface Scene extends Size {
  /** Later ones lie on top. */
  items: Item[];
  /** It was laid out for the width that there is, so it scrolls like a page. */
  fitsWidth?: boolean;
  /** What the picture comes to, in a sentence and then in detail. */
  headline?: string;
  remarks?: Fact[];
}

export interface SceneContext extends Pick<Viewpoint, 'step' | 'phase'> {
  model: Model;
  focus: Focus;
  /** The room there is. A graph may take more. */
  width: number;
  unfolded: readonly Fold[];
  layouts: Layouts;
}

export const hasFolds = ({ items }: Scene) => items.some(({ targets }) => targets?.some(({ fold }) => fold));

export const HUES = 7;

/** The class that colours the task, or the region, with this number. */
export const hue = (index: number) => `hue-${index % HUES}`;

export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(' ');

export const outline = ({ x, y, width, height }: Box) => `M${x} ${y}h${width}v${height}h${-width}z`;
