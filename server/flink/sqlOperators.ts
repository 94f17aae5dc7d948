/** How the planner of Flink SQL names the operators that it makes. */

/** The number that SQL's planner gave it, or NaN. Producers have lower ones. */
export const sqlNumber = ({ name }: { name: string }) => Number(/\[(\d{1,9})\](?:: \w+)?$/.exec(name)?.[1]);
