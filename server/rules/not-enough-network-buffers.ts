import { describeBytes } from '../explain/quantities.ts';
import { bufferCeiling, bufferNeed } from '../flink/bufferNeed.ts';
import { clusterOf } from '../flink/cluster.ts';
import { setting } from '../job/configOptions.ts';
import { MB } from '../job/memoryOptions.ts';
import { networkMemoryOf } from '../flink/networkMemory.ts';
import { VERSIONS } from '../job/versions.ts';
import { code, count, grouped } from '../text/wording.ts';
import { clusterSpan, setKeys } from '../fixes/settingsInText.ts';
import { isFromPlan } from '../job/job.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';

const MIN = 'taskmanager.memory.network.min';
const MAX = 'taskmanager.memory.network.max';

export const notEnoughNetworkBuffers: TextRule = {
  code: 'not-enough-network-buffers',
  severity: 'error',
  summary: "A TaskManager's network memory is too small for its subtasks to start.",
  explanation: `A subtask needs a buffer for each consumer of each output, two for each channel from another TaskManager, and
one more per output and input. A blocking output needs \`taskmanager.network.sort-shuffle.min-buffers\` instead. With too few,
the job fails with "Insufficient number of network buffers". Sluice checks this when \`config\` fixes the network memory,
directly or through the TaskManager's size. It is a warning when it depends on where the slots land or, in batch, on which
subtasks run together. The figure is the least to start with: give more for throughput.`,
  example: `config {
  parallelism.default: 200
  taskmanager.numberOfTaskSlots: 8
  taskmanager.memory.process.size: 1728m
}

source orders (kafka)
  |> keyBy(customer)
  |> reduce total
  |> sink out (discard)`,

  *checkText(context) {
    const { plan } = context;
    const { job, summary } = plan;
    const memory = networkMemoryOf(job);
    if (!memory || bufferCeiling(plan) <= memory.buffers || summary.slotsNeeded > clusterOf(job).slots) return;
    const { certain, likely, worst } = bufferNeed(plan);
    if (worst <= memory.buffers) return;

    // A plan does not show the slot sharing groups that may keep subtasks apart, and adaptive parallelism may stay lower.
    const isCertain = certain > memory.buffers && !isFromPlan(job) && !plan.streamGraph.adaptive;
    const needed = likely > memory.buffers ? likely : worst;
    const bufferSize = setting(job.config, 'taskmanager.memory.segment-size');
    const megabytes = Math.ceil((worst * bufferSize) / MB);
    const fits = megabytes * MB < memory.room;
    const when =
      plan.streamGraph.mode === 'batch' ? 'when its slots are all busy' : 'depending on where the slots land';
    const advice = fits
      ? `Raise the network memory to at least ${describeBytes(megabytes * MB)}`
      : `Give TaskManagers more memory, with at least ${describeBytes(megabytes * MB)} for the network`;
    const isAboveMax = megabytes * MB > (job.config[MAX] ?? VERSIONS[job.version].mostNetworkMemory);
    yield {
      severity: isCertain ? undefined : 'warning',
      message: `A TaskManager needs ${count(needed, 'network buffer')} (${describeBytes(needed * bufferSize)})${isCertain ? '' : ` ${when}`}, but ${code(memory.key)} leaves it ${grouped(memory.buffers)} (${describeBytes(memory.bytes)}), so the job ${isCertain ? 'will' : 'can'} fail with "Insufficient number of network buffers". ${advice}, or use fewer slots per TaskManager.`,
      span: clusterSpan(context, memory.key, 'taskManagers'),
      fixes: () => {
        const size = `${megabytes}m`;
        const title = `Raise the network memory to ${size}`;
        return fits ? setKeys(context, title, { [MIN]: size, ...(isAboveMax && { [MAX]: size }) }) : [];
      },
    };
  },
};
