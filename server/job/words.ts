/** What the job's author writes for a thing. Messages quote these, so that their advice works where it is given. */
export interface Words {
  /** The noun for what one call makes. */
  step: string;
  startNewChain: string;
  disableChaining: string;
  idleness: string;
  taskManagers: string;
}
