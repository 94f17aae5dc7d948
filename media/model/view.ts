/** The three layers of the Graph tab, and the other tabs. */

export const LAYERS = ['operators', 'tasks', 'subtasks'] as const;

export const VIEWS = [...LAYERS, 'slots', 'schedule', 'failover'] as const;

export type Layer = (typeof LAYERS)[number];

export type View = (typeof VIEWS)[number];

export const isLayer = (view: View): view is Layer => LAYERS.some((layer) => layer === view);
