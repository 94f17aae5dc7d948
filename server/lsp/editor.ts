import type { Abilities } from './abilities.ts';
import type { Settings } from './settings.ts';

/** What the editor has said about itself. */
export interface Editor {
  /** It is the VS Code extension, which has Sluice's own commands. */
  commands: boolean;
  can: Abilities;
  settings: Settings;
}
