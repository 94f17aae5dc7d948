/** What the panel and the extension host say to each other. */
import type { Snapshot, Span, WhatIf } from '../../server/protocol.ts';
import type { Viewpoint } from './viewpoint.ts';

export type ExportFormat = 'svg' | 'mermaid';

export interface ShownFile {
  uri: string;
  /** Its base name. */
  name: string;
  snapshot: Snapshot;
}

export type ToPanel =
  | { type: 'file'; file: ShownFile; cursor?: number }
  | { type: 'cursor'; cursor: number }
  /** What is shown, if anything, is out of date until the next `file`. */
  | { type: 'trouble'; message: string };

export type FromPanel =
  | { type: 'ready' }
  | { type: 'viewpoint'; viewpoint: Viewpoint }
  | { type: 'reveal'; span: Span; takeFocus: boolean }
  | { type: 'apply'; whatIf: WhatIf }
  | { type: 'export'; format: ExportFormat };

/** What an offline page holds in place of a host. */
export interface Embedded {
  file: ShownFile;
  viewpoint: Viewpoint;
}

export const EMBEDDED_ID = 'job';
